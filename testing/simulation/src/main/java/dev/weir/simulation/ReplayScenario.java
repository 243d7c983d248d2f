package dev.weir.simulation;

import static java.util.Objects.requireNonNull;

import dev.weir.api.report.ErrorRecord;
import dev.weir.engine.plan.Mode;
import dev.weir.replay.ErrorFilter;
import dev.weir.replay.ReplayRequest;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A stream is delivered, most causes of its errors are fixed, and some or all of the errors are
 * replayed. Exactly their rows must arrive, and exactly the other errors and the new ones must stay
 * listed.
 */
final class ReplayScenario {
  private final World world;
  private final StreamScenario stream;
  private final SimulatedPipeline simulated;
  private final Replayer replayer;
  private final Set<Outcome> listed = new LinkedHashSet<>();

  private ReplayScenario(World world, StreamScenario stream) {
    this.world = world;
    this.stream = stream;
    this.simulated = stream.simulated;
    stream.backlog.expectations().forEach(expectation -> listed.addAll(expectation.errors()));
    simulated.fixCauses(3);
    this.replayer = new Replayer(world, simulated, simulated.plan(Mode.RUN, stream.backlog.source));
  }

  static void run(World world) {
    StreamScenario stream = new StreamScenario(world, StreamScenario.PLAIN_OPERATORS, 45);
    stream.deliver();
    new ReplayScenario(world, stream).run();
  }

  private void run() {
    List<ErrorRecord> records = checkList("after the runs");
    if (!records.isEmpty() && world.oneIn(8)) {
      ErrorRecord unwanted = world.anyOf(records);
      replayer.purge(ErrorFilter.ALL.withIds(Set.of(unwanted.id())));
      listed.remove(simulated.errors.outcomeOf(unwanted));
      records = checkList("after a purge");
      world.note(Event.PURGED);
    }
    if (!records.isEmpty() && world.oneIn(8)) {
      replayer.replay(ReplayRequest.ALL.withDryRun(true));
      checkList("after a dry run");
      world.note(Event.DRY_REPLAY);
    }
    if (!records.isEmpty()) {
      replaySome(records);
    }
  }

  private void replaySome(List<ErrorRecord> records) {
    String stage = world.anyOf(records).stage();
    switch (world.random.nextInt(4)) {
      case 0 ->
          replay(
              ErrorFilter.ALL.withStage(stage),
              records.stream().filter(each -> each.stage().equals(stage)).toList());
      case 1 -> {
        List<ErrorRecord> some =
            records.stream().filter(each -> each.stage().equals(stage) || world.oneIn(2)).toList();
        replay(ErrorFilter.ALL.withIds(some.stream().map(ErrorRecord::id).toList()), some);
      }
      default -> replay(ErrorFilter.ALL, records);
    }
  }

  private void replay(ErrorFilter filter, List<ErrorRecord> chosen) {
    world.noteIf(chosen.size() < listed.size(), Event.REPLAY_LEFT_THE_UNCHOSEN);
    List<Outcome> rows = new ArrayList<>();
    for (ErrorRecord record : chosen) {
      Outcome error = simulated.errors.outcomeOf(record);
      Expectation expectation =
          new Expectation(simulated.pipeline()).replay(error, stream.payloadOf(error));
      listed.remove(error);
      listed.addAll(expectation.errors());
      rows.addAll(expectation.rows());
      world.noteIf(!expectation.errors().isEmpty(), Event.REPLAY_FAILED_AGAIN);
      world.noteIf(record.original() == null, Event.REPLAY_FROM_CURRENT_VALUE);
    }
    simulated.deliveries().expect(rows);
    boolean overwrites = rows.stream().anyMatch(this::wouldOverwrite);

    boolean askedFirst = replayer.replay(ReplayRequest.of(filter));

    world.require(
        askedFirst || !overwrites, "no overwriting unasked", () -> "a row has been replaced");
    simulated.deliveries().requireDurable(rows, "after its replay");
    world.noteIf(!rows.isEmpty(), Event.REPLAY_DELIVERED);
    // After a crash, rows get the same tokens only if they are in the same blocks again.
    boolean crashed = world.hasInjected(Fault.CRASH);
    if (crashed
        && Stream.of(Fault.BLOCK_TOO_LARGE, Fault.TABLE_ALTERED, Fault.STOP)
            .anyMatch(world::hasInjected)) {
      world.allowDuplicates();
    }
    // A record that has failed again in part is sent whole once more if its failure was not stored.
    if (crashed && simulated.errors.hasDelayedAReplay()) {
      world.allowDuplicates();
    }
    simulated.deliveries().requireNoDuplicates();
    world.noteIf(crashed && !world.mayDuplicate(), Event.REPLAY_ONCE_THROUGH_CRASH);
    checkList("after a replay");
  }

  private boolean wouldOverwrite(Outcome row) {
    return requireNonNull(simulated.tables().get(row.stage()))
        .hasKeyOf(IdFormat.rowOf(simulated.pipeline(), row.id()));
  }

  private List<ErrorRecord> checkList(String occasion) {
    List<ErrorRecord> records = replayer.list();
    Set<Outcome> found = new LinkedHashSet<>();
    for (ErrorRecord record : records) {
      Outcome error = simulated.errors.outcomeOf(record);
      world.require(
          listed.contains(error),
          "only open errors are listed",
          () -> error + " is listed " + occasion);
      world.require(
          found.add(error) || world.mayDuplicate(),
          "no duplicates",
          () -> error + " is listed twice " + occasion);
    }
    for (Outcome error : listed) {
      world.require(
          found.contains(error), "no error is lost", () -> error + " is not listed " + occasion);
    }
    return records;
  }
}
