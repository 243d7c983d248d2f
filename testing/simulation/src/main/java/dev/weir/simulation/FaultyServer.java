package dev.weir.simulation;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.WriteResult;
import dev.weir.testkit.SinkScript;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Adds outages, dead replicas and lost replies to a sink's answers, and checks how it is retried.
 */
final class FaultyServer implements SinkScript {
  private static final Duration ASKED_WAIT = Duration.ofMillis(300);
  private static final int FAILURES_TO_OPEN_BREAKER = 2;
  private static final Duration BREAKER_COOL_DOWN = Duration.ofSeconds(2);

  private final World world;
  private final SinkScript faultless;
  private final int replicas;
  private final int writesInFlight;
  private final Map<String, LastWrite> byToken = new HashMap<>();
  private Supplier<WeirException> outage = Faults::outage;
  private int writesLeftInOutage;
  private boolean hasFailedAtRandom;
  private boolean hasDeadReplica;
  private WriteCounts writes = new WriteCounts(0, Instant.EPOCH);
  private boolean searching;

  private record LastWrite(Call call, int run, Instant at, @Nullable WeirException failure) {}

  /** One run's writes to the first shard, counted since that shard's first replica has died. */
  private static final class WriteCounts {
    final int run;
    final Instant since;
    int all;
    int atDead;

    WriteCounts(int run, Instant since) {
      this.run = run;
      this.since = since;
    }
  }

  FaultyServer(World world, SinkScript faultless, int replicas, int writesInFlight) {
    this.world = world;
    this.faultless = faultless;
    this.replicas = replicas;
    this.writesInFlight = writesInFlight;
  }

  @Override
  public WriteResult answer(Call call) {
    LastWrite last = byToken.get(call.token());
    if (last != null) {
      checkRepeat(last, call);
    }
    WeirException failure = null;
    try {
      failIfDead(call);
      return write(call);
    } catch (WeirException e) {
      failure = e;
      throw e;
    } finally {
      byToken.put(call.token(), new LastWrite(call, world.runs(), world.now(), failure));
    }
  }

  /** Whether the last answer has refused a block for a bad row, so that its parts are to come. */
  boolean isSearching() {
    return searching;
  }

  private WriteResult write(Call call) {
    WeirException failure = failureBeforeWriting();
    if (failure == null) {
      boolean isPart = searching;
      WriteResult result = faultless.answer(call);
      noteAnswer(result, call.rows().size());
      if (!world.injects(Fault.REPLY_LOST)) {
        return result;
      }
      world.noteIf(isPart, Event.REPLY_LOST_IN_SEARCH);
      failure = Faults.outage();
    }
    hasFailedAtRandom = true;
    throw failure;
  }

  private @Nullable WeirException failureBeforeWriting() {
    if (writesLeftInOutage == 0 && world.injects(Fault.SINK_OUTAGE)) {
      beginOutage(Faults::outage);
    } else if (writesLeftInOutage == 0 && world.injects(Fault.ANSWERS_UNRECOGNISED)) {
      beginOutage(() -> Errors.RESPONSE_UNRECOGNISED.because("simulated"));
    }
    if (writesLeftInOutage > 0) {
      writesLeftInOutage--;
      return outage.get();
    } else if (world.injects(Fault.WRITE_FAILS)) {
      return Faults.outage();
    } else if (world.injects(Fault.SERVER_ASKS_TO_WAIT)) {
      return Faults.outage().retryAfter(ASKED_WAIT);
    }
    return world.injects(Fault.DISK_FULL) ? Errors.CAPACITY_EXHAUSTED.because("simulated") : null;
  }

  private void beginOutage(Supplier<WeirException> failure) {
    outage = failure;
    writesLeftInOutage = world.random.nextInt(1, 12);
  }

  private void noteAnswer(WriteResult result, int rows) {
    boolean bisects = result instanceof WriteResult.SomeRowRejected && rows > 1;
    boolean names = result instanceof WriteResult.RowsAtFault && rows > 1;
    searching = bisects || names;
    // The engine then describes the table, and counts a failure of that against this replica.
    hasFailedAtRandom |= result instanceof WriteResult.TableChanged;
    world.noteIf(bisects, Event.BATCH_BISECTED);
    world.noteIf(names, Event.BAD_ROW_NAMED);
    world.noteIf(
        result instanceof WriteResult.RowsRejected(var bad) && !bad.isEmpty(), Event.ROWS_REJECTED);
  }

  /** A resumed replay reuses its tokens, but may choose other shards and replicas. */
  private void checkRepeat(LastWrite last, Call call) {
    world.requireEqual(call.rows(), last.call.rows(), "a token keeps its rows");
    if (last.run != world.runs() || last.failure == null || call.token().startsWith("replay")) {
      return;
    }
    world.requireEqual(call.shard(), last.call.shard(), "a token keeps its shard");
    if (replicas > 1) {
      world.require(
          call.replica() != last.call.replica(),
          "failover",
          () -> "a write goes again to the replica at which it has failed");
      world.note(Event.FAILED_OVER);
    } else {
      world.require(
          !world.now().isBefore(last.at.plus(last.failure.retryAfter())),
          "retry-after",
          () -> "a write comes again before the server wants it");
    }
  }

  /**
   * Fails a write to the dead replica, which may get only its breaker's trials while others work.
   */
  private void failIfDead(Call call) {
    hasDeadReplica = hasDeadReplica || (replicas > 1 && world.injects(Fault.REPLICA_DOWN));
    if (!hasDeadReplica || call.shard() != 0) {
      return;
    }
    if (writes.run != world.runs()) {
      writes = new WriteCounts(world.runs(), world.now());
    }
    writes.all++;
    writes.atDead += call.replica() == 0 ? 1 : 0;
    if (!hasFailedAtRandom) {
      long trials = Duration.between(writes.since, world.now()).dividedBy(BREAKER_COOL_DOWN);
      long allowed = FAILURES_TO_OPEN_BREAKER + writesInFlight - 1 + trials;
      world.require(
          writes.atDead <= allowed,
          "breaker",
          () -> writes.atDead + " writes went to a dead replica");
      world.noteIf(writes.all > (allowed + 1) * replicas, Event.BREAKER_SPARED_REPLICA);
    }
    if (call.replica() == 0) {
      throw Faults.outage();
    }
  }
}
