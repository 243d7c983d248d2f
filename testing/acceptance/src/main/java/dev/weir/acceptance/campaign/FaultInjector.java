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
 * Injects the faults in rounds. In each round all Weir processes get a few faults in parallel, and
 * then one server gets one. A fault starts only while the affected processes deliver records.
 */
final class FaultInjector {
  private static final int FAULTS_PER_PROCESS = 3;

  /**
   * Longer than the linger and the commit interval, so that a fault can start at any point of
   * either.
   */
  private static final int LONGEST_PAUSE_MILLIS = 1_000;

  private final Map<WeirProcess, ShuffledFaults> processFaults = new LinkedHashMap<>();
  private final ShuffledFaults serverFaults;
  private final List<Fault> injected = new ArrayList<>();

  FaultInjector(Environment environment, List<Workload> workloads, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    for (Workload workload : workloads) {
      workload
          .processes()
          .forEach(
              each -> processFaults.put(each, new ShuffledFaults(each.faults(), random.split())));
    }
    List<Fault> faults = new ArrayList<>(faultsOf("Kafka", environment.kafka, workloads));
    faults.addAll(faultsOf("ClickHouse", environment.clickHouse, workloads));
    faults.addAll(faultsOf("PostgreSQL", environment.postgres, workloads));
    serverFaults = new ShuffledFaults(faults, random.split());
  }

  /** Returns the faults, all of which have taken effect. */
  List<Fault> inject(int count) throws IOException, InterruptedException, ExecutionException {
    while (injected.size() < count) {
      injectIntoProcesses(
          Math.min(count - injected.size(), FAULTS_PER_PROCESS * processFaults.size()));
      if (injected.size() < count) {
        injectOne("server", List.copyOf(processFaults.keySet()), serverFaults);
      }
    }
    return injected;
  }

  private void injectIntoProcesses(int count) throws InterruptedException, ExecutionException {
    List<Callable<WeirProcess>> series = new ArrayList<>();
    for (Map.Entry<WeirProcess, ShuffledFaults> entry : processFaults.entrySet()) {
      WeirProcess process = entry.getKey();
      int share = Math.ceilDiv(count - series.size(), processFaults.size());
      series.add(
          () -> {
            for (int i = 0; i < share; i++) {
              injectOne(process.name, List.of(process), entry.getValue());
            }
            return process;
          });
    }
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      for (Future<WeirProcess> done : threads.invokeAll(series)) {
        done.get();
      }
    }
  }

  private void injectOne(String name, List<WeirProcess> processes, ShuffledFaults faults)
      throws IOException, InterruptedException {
    for (WeirProcess process : processes) {
      process.awaitDelivery();
    }
    Fault fault = faults.next();
    Thread.sleep(faults.random().nextInt(LONGEST_PAUSE_MILLIS));
    try {
      fault.action().inject(faults.random());
    } catch (RuntimeException e) {
      throw new IllegalStateException(name + ": " + fault.kind() + ", " + fault.target(), e);
    }
    synchronized (injected) {
      injected.add(fault);
      System.err.printf("%4d %-13s %s: %s%n", injected.size(), name, fault.kind(), fault.target());
    }
  }

  private static List<Fault> faultsOf(String name, Server server, List<Workload> workloads) {
    List<WeirProcess> users =
        workloads.stream()
            .filter(workload -> workload.servers().contains(server))
            .flatMap(workload -> workload.processes().stream())
            .toList();
    return List.of(
        new Fault(Fault.KILL, name, _ -> outage(users, server::kill, server::restart)),
        new Fault(Fault.FREEZE, name, _ -> outage(users, server::freeze, server::thaw)));
  }

  /** Keeps the server down until each process that uses it has counted a failure. */
  private static void outage(List<WeirProcess> users, Runnable begin, Runnable end)
      throws IOException, InterruptedException {
    Map<WeirProcess, Double> before = new LinkedHashMap<>();
    for (WeirProcess user : users) {
      before.put(user, user.failureCount());
    }
    begin.run();
    before.forEach((user, count) -> user.await("a failure", () -> user.failureCount() > count));
    end.run();
  }
}
