package dev.weir.acceptance.campaign;

import dev.weir.testservers.Server;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Inflicts the faults. In each round all processes get a few side by side, and then a server gets
 * one. A fault comes only while its victims deliver records.
 */
final class Rounds {
  private static final int FAULTS_PER_PROCESS = 3;

  /** Longer than a linger or the time between commits, so that a fault can meet either anywhere. */
  private static final int LONGEST_PAUSE_MILLIS = 1_000;

  private final Map<Victim, Deck> decks = new LinkedHashMap<>();
  private final Deck serverDeck;
  private final List<Fault> inflicted = new ArrayList<>();

  Rounds(Site site, List<Trial> trials, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    for (Trial trial : trials) {
      trial.victims().forEach(each -> decks.put(each, new Deck(each.faults(), random.split())));
    }
    List<Fault> faults = new ArrayList<>(faultsOf("Kafka", site.kafka, trials));
    faults.addAll(faultsOf("ClickHouse", site.clickHouse, trials));
    faults.addAll(faultsOf("PostgreSQL", site.postgres, trials));
    serverDeck = new Deck(faults, random.split());
  }

  /** Returns the faults, all of which have taken effect. */
  List<Fault> inflict(int count) throws IOException, InterruptedException, ExecutionException {
    while (inflicted.size() < count) {
      hitProcesses(Math.min(count - inflicted.size(), FAULTS_PER_PROCESS * decks.size()));
      if (inflicted.size() < count) {
        hit("server", List.copyOf(decks.keySet()), serverDeck);
      }
    }
    return inflicted;
  }

  private void hitProcesses(int count) throws InterruptedException, ExecutionException {
    List<Callable<Victim>> series = new ArrayList<>();
    for (Map.Entry<Victim, Deck> entry : decks.entrySet()) {
      Victim victim = entry.getKey();
      int share = Math.ceilDiv(count - series.size(), decks.size());
      series.add(
          () -> {
            for (int i = 0; i < share; i++) {
              hit(victim.name, List.of(victim), entry.getValue());
            }
            return victim;
          });
    }
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      for (Future<Victim> done : threads.invokeAll(series)) {
        done.get();
      }
    }
  }

  private void hit(String name, List<Victim> victims, Deck deck)
      throws IOException, InterruptedException {
    for (Victim victim : victims) {
      victim.awaitFlow();
    }
    Fault fault = deck.deal();
    Thread.sleep(deck.random().nextInt(LONGEST_PAUSE_MILLIS));
    try {
      fault.action().inflict(deck.random());
    } catch (RuntimeException e) {
      throw new IllegalStateException(name + ": " + fault.kind() + ", " + fault.target(), e);
    }
    synchronized (inflicted) {
      inflicted.add(fault);
      System.err.printf("%4d %-13s %s: %s%n", inflicted.size(), name, fault.kind(), fault.target());
    }
  }

  private static List<Fault> faultsOf(String name, Server server, List<Trial> trials) {
    List<Victim> users =
        trials.stream()
            .filter(trial -> trial.servers().contains(server))
            .flatMap(trial -> trial.victims().stream())
            .toList();
    return List.of(
        new Fault(Fault.KILL, name, _ -> outage(users, server::kill, server::restart)),
        new Fault(Fault.FREEZE, name, _ -> outage(users, server::freeze, server::thaw)));
  }

  /** Lasts until each process that uses the server has run into it. */
  private static void outage(List<Victim> users, Runnable begin, Runnable end)
      throws IOException, InterruptedException {
    Map<Victim, Double> before = new LinkedHashMap<>();
    for (Victim user : users) {
      before.put(user, user.setbacks());
    }
    begin.run();
    before.forEach((user, count) -> user.await("a setback", () -> user.setbacks() > count));
    end.run();
  }
}
