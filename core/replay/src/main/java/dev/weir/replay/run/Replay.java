package dev.weir.replay.run;

import static dev.weir.replay.ReplayWarning.Kind.INTERRUPTED;
import static dev.weir.replay.ReplayWarning.Kind.LEFT;
import static dev.weir.replay.ReplayWarning.Kind.MAY_OVERWRITE;
import static dev.weir.replay.ReplayWarning.Kind.SIBLINGS;
import static dev.weir.replay.store.ErrorRecords.sendsPayload;

import dev.weir.api.error.WeirException;
import dev.weir.api.report.Counts;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.report.ExitReport;
import dev.weir.api.report.Status;
import dev.weir.api.source.Payload;
import dev.weir.api.source.Rereadable;
import dev.weir.engine.chain.ChainOutline;
import dev.weir.engine.plan.Plan;
import dev.weir.replay.ReplayErrors;
import dev.weir.replay.ReplayReport;
import dev.weir.replay.ReplayRequest;
import dev.weir.replay.ReplayWarning;
import dev.weir.replay.store.ErrorLog;
import dev.weir.replay.store.ErrorLogWriter;
import dev.weir.toolkit.source.NothingToRead;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One replay: it inspects every chosen record, reports its warnings, and then sends. */
final class Replay {
  private static final long MAX_BATCH_BYTES = 8 << 20;

  /** Each file is a stream too, and none is in a schema registry, so not all streams are kept. */
  private static final int MAX_TOPICS = 1_000;

  private static final String RESENT =
      "An earlier replay ended while sending, so a sink with neither keys nor tokens may get rows twice";

  private final Plan<?, ?> plan;
  private final Function<Plan<?, ?>, ExitReport> runner;
  private final ReplayRequest request;
  private final Map<String, ErrorRecord> edits = new LinkedHashMap<>();
  private final Map<String, ReplayWarning> warnings = new LinkedHashMap<>();
  private final Set<String> topics = new LinkedHashSet<>();
  private ErrorLog.Selection chosen;

  /** The index entries to send, in order. */
  private int[] entries = {};

  private long existing;
  private boolean holdsRecords;

  Replay(
      Plan<?, ?> plan,
      Function<Plan<?, ?>, ExitReport> runner,
      ErrorLog log,
      ReplayRequest request) {
    this.runner = runner;
    this.plan = plan;
    this.request = request;
    request.edits().forEach(edit -> edits.put(edit.id(), edit));
    ErrorLog.Selection filtered = log.select(request.filter());
    this.chosen = edits.isEmpty() ? filtered : filtered.only(edits.keySet());
  }

  /** {@code writer} is null in a dry run. */
  ReplayReport run(@Nullable ErrorLogWriter writer) {
    OutcomeRecorder outcomes =
        new OutcomeRecorder(plan, chosen, writer, this::warn, request.onFailure());
    ErrorRecord first = chosen.records().findFirst().orElse(null);
    if (first == null) {
      boolean named = !edits.isEmpty() || !request.filter().ids().isEmpty();
      WeirException notFound = ReplayErrors.NOT_FOUND.because("no listed record has that id");
      return report(outcomes, Counts.ZERO, named ? notFound : null);
    }
    ReplayContext context = ReplayContext.of(plan);
    try (PayloadRestorer payloads = new PayloadRestorer(plan.input().decoding().format(), context);
        Rereadable.CurrentRows rows =
            plan.source() instanceof Rereadable source ? source.openCurrentRows(context) : null) {
      return run(first, payloads, rows, outcomes);
    }
  }

  private ReplayReport run(
      ErrorRecord first,
      PayloadRestorer payloads,
      Rereadable.@Nullable CurrentRows rows,
      OutcomeRecorder outcomes) {
    List<String> tables = rows == null ? List.of() : rows.tables();
    Payload sample = sendsPayload(first) ? payloads.restore(first) : null;
    topics.add(first.position().lane().stream());
    ReplayRun.Inputs inputs = new ReplayRun.Inputs(plan, runner, topics, tables, sample);
    // A run without records reveals the chain's stages, and which sinks write by key.
    ReplayRun probe = new ReplayRun(inputs, NothingToRead::new, null, null);
    WeirException failure = probe.run().failure();
    ChainOutline chain = probe.outline();
    if (failure != null || chain == null) {
      return report(outcomes, Counts.ZERO, failure);
    }
    holdsRecords = chain.holdsRecords();
    ReplayPlanner planner = new ReplayPlanner(plan, chain, payloads, edits);
    DryRun dryRun = new DryRun(inputs, payloads, chosen);
    failure = edits.isEmpty() ? null : checkEdits(planner, dryRun);
    failure = failure != null ? failure : inspect(planner, new JavaChainCheck(plan, chain));
    boolean looksUpKeys = rows == null && (request.skipExisting() || !request.overwrite());
    if (failure == null && looksUpKeys && !probe.keyedSinks().isEmpty()) {
      failure = lookUpKeys(probe.keyedSinks(), planner, dryRun);
    }
    ReplayBatches batches = batchesOf(planner);
    failure = failure != null ? failure : reportWarnings(batches);
    if (failure != null || Thread.currentThread().isInterrupted()) {
      return report(outcomes, Counts.ZERO, failure);
    }
    Function<ErrorRecord, @Nullable Payload> payloadOf =
        record -> rows == null ? payloads.restore(record) : rows.current(payloads.restore(record));
    return send(batches, payloadOf, inputs, outcomes);
  }

  private ReplayReport send(
      ReplayBatches batches,
      Function<ErrorRecord, @Nullable Payload> payloads,
      ReplayRun.Inputs inputs,
      OutcomeRecorder outcomes) {
    BitSet interrupted = new BitSet();
    batches.interrupted().forEach(interrupted::set);
    WriteTokens tokens = new WriteTokens();
    ReplayReader reader = new ReplayReader(batches, payloads, outcomes, tokens, false);
    WriteTokens writes = request.dryRun() ? null : tokens;
    ExitReport run = new ReplayRun(inputs, reader::reopened, writes, null).run();
    if (run.status() == Status.STOPPED && run.failure() == null) {
      // Clear the interrupt that stopped the run, since it would close the file being written.
      boolean isInterrupted = Thread.interrupted();
      try {
        reader.stopped(id -> interrupted.get(chosen.entryOf(id)));
      } catch (WeirException _) {
        // The next replay then warns of duplicates needlessly, which is harmless.
      } finally {
        if (isInterrupted) {
          Thread.currentThread().interrupt();
        }
      }
    }
    WeirException failure = ReplayRun.failureOf(run);
    boolean sentNothing = outcomes.resolved == 0 && run.counts().written() == 0;
    if (failure == null && sentNothing && run.status() == Status.FINISHED) {
      failure = ReplayErrors.NOTHING_RESOLVED.because("all have failed again, or were not sent");
    }
    return report(outcomes, run.counts(), failure);
  }

  private ReplayBatches batchesOf(ReplayPlanner planner) {
    return new ReplayBatches(
        chosen, entries, planner, Math.min(MAX_BATCH_BYTES, plan.tuning().memoryBytes() / 4));
  }

  /** Returns the failure of a dry run, or null. */
  private @Nullable WeirException checkEdits(ReplayPlanner planner, DryRun dryRun) {
    SiblingEditCheck siblings = new SiblingEditCheck(chosen, planner);
    WeirException failure = siblings.check(dryRun);
    failure = failure != null ? failure : UntypedEdits.retype(chosen, planner, dryRun);
    chosen = chosen.plus(siblings.affected());
    return failure;
  }

  /** Orders the entries to send, and warns about each record. Returns a refusal, or null. */
  private @Nullable WeirException inspect(ReplayPlanner planner, JavaChainCheck javaChains) {
    Set<String> unlisted = new LinkedHashSet<>(edits.keySet());
    SourceOrder order = new SourceOrder();
    for (int entry : chosen.entries().toArray()) {
      ErrorRecord record = Thread.currentThread().isInterrupted() ? null : chosen.read(entry);
      if (record != null) {
        unlisted.remove(record.id());
        javaChains.add(record);
        inspect(record, planner.decide(record));
        order.add(entry, record);
      }
    }
    unlisted.forEach(id -> warn(LEFT, "Not sent: no chosen record has the id of this edit", id));
    entries = order.entries();
    WeirException refusal = javaChains.refusal(request.force());
    if (refusal != null) {
      // The warnings would only mislead.
      warnings.clear();
    }
    return refusal;
  }

  private void inspect(ErrorRecord record, ReplayDecision decision) {
    switch (decision) {
      case ReplayDecision.Skip(String reason) -> warn(LEFT, "Not sent: " + reason, record.id());
      case ReplayItem sent -> {
        if (topics.size() < MAX_TOPICS) {
          topics.add(record.position().lane().stream());
        }
        if (sent.unsafeReason() != null) {
          warn(SIBLINGS, "Delivered rows would be sent again: " + sent.unsafeReason(), sent.id());
        }
      }
    }
  }

  /** Warns of the records that would replace a row. Returns the dry run's failure, or null. */
  private @Nullable WeirException lookUpKeys(
      List<String> keyedSinks, ReplayPlanner planner, DryRun dryRun) {
    // A change whose key is absent would bring back a row that a later change has deleted.
    OverwriteCheck overwrites =
        new OverwriteCheck(keyedSinks, plan.source().isChangeStream(), chosen);
    WeirException failure = dryRun.findOverwrites(overwrites, batchesOf(planner));
    Map<String, BitSet> atRiskBySink = overwrites.entriesAtRisk(entries);
    BitSet all = new BitSet();
    atRiskBySink.forEach(
        (sink, found) -> {
          all.or(found);
          String risk =
              (sink.equals(ReplayPlanner.ONLY_SINK) ? " sink" : " sink " + sink)
                  + " writes by key, and may have a newer row that a record would replace";
          String id = chosen.version(found.nextSetBit(0)).id();
          warn(
              request.skipExisting()
                  ? new ReplayWarning(LEFT, "Not sent: the" + risk, found.cardinality(), id)
                  : new ReplayWarning(MAY_OVERWRITE, "The" + risk, found.cardinality(), id));
        });
    existing = all.cardinality();
    if (request.skipExisting()) {
      entries = Arrays.stream(entries).filter(entry -> !all.get(entry)).toArray();
    }
    return failure;
  }

  /** Reports the warnings. Returns the failure that refuses the replay, or null. */
  private @Nullable WeirException reportWarnings(ReplayBatches batches) {
    batches.interrupted().forEach(entry -> warn(INTERRUPTED, RESENT, chosen.version(entry).id()));
    warnings.values().forEach(request.onWarning());
    return warnings.values().stream()
        .flatMap(warning -> Stream.ofNullable(refusalFor(warning)))
        .findFirst()
        .orElse(null);
  }

  /** A user cannot react to a warning in time, so a harmful replay needs an option. */
  private @Nullable WeirException refusalFor(ReplayWarning warning) {
    return switch (warning.kind()) {
      case SIBLINGS -> request.force() ? null : ReplayErrors.UNSAFE.because(warning.toString());
      case MAY_OVERWRITE ->
          request.dryRun() ? null : ReplayErrors.MAY_OVERWRITE.because(warning.toString());
      case INTERRUPTED, LEFT -> null;
    };
  }

  private void warn(ReplayWarning.Kind kind, String message, String id) {
    warn(new ReplayWarning(kind, message, 1, id));
  }

  /** Warnings with the same message are merged. */
  private void warn(ReplayWarning warning) {
    warnings.merge(
        warning.message(),
        warning,
        (first, next) ->
            new ReplayWarning(
                first.kind(),
                first.message(),
                first.records() + next.records(),
                first.exampleId()));
  }

  private ReplayReport report(
      OutcomeRecorder outcomes, Counts counts, @Nullable WeirException failure) {
    // A row that a stage has held back cannot be traced, so it may belong to any record.
    long delivered = holdsRecords && counts.written() > 0 ? outcomes.resolved : outcomes.withRows;
    return new ReplayReport(
        request.dryRun(),
        chosen.size(),
        delivered,
        outcomes.resolved - delivered,
        outcomes.failedAgain,
        counts.written(),
        existing,
        outcomes.causes(),
        List.copyOf(warnings.values()),
        failure);
  }
}
