package dev.weir.replay;

import dev.weir.api.error.WeirException;
import dev.weir.api.report.Counts;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.report.ExitReport;
import dev.weir.api.report.Status;
import dev.weir.api.source.Payload;
import dev.weir.api.source.Rereadable;
import dev.weir.engine.chain.Outline;
import dev.weir.engine.plan.Plan;
import dev.weir.toolkit.source.NothingToRead;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One replay: it looks at the pipeline and at every chosen record, gives its warnings, and only
 * then sends.
 */
final class Replay {
  private static final long MAX_BATCH_BYTES = 8 << 20;

  /** Files count as streams too, and no registry knows those. */
  private static final int MAX_TOPICS = 1_000;

  private final Plan<?, ?> plan;
  private final PlanRunner runner;
  private final ReplayRequest request;
  private final Map<String, ErrorRecord> edits = new LinkedHashMap<>();
  private final Map<String, ReplayWarning> warnings = new LinkedHashMap<>();
  private final Set<String> topics = new LinkedHashSet<>();
  private Archive.Selection chosen;
  private long existing;
  private boolean holdsRecords;

  Replay(Plan<?, ?> plan, PlanRunner runner, Archive archive, ReplayRequest request) {
    this.runner = runner;
    this.plan = plan;
    this.request = request;
    request.edits().forEach(edit -> edits.put(edit.id(), edit));
    Archive.Selection filtered = archive.select(request.filter());
    this.chosen = edits.isEmpty() ? filtered : filtered.only(edits.keySet());
  }

  /**
   * @param writer null in a dry run
   */
  ReplayReport run(@Nullable ArchiveWriter writer) {
    Outcomes outcomes = new Outcomes(plan, chosen, writer, _ -> {}, request.onFailure());
    ErrorRecord first = chosen.read(chosen.entries().stream()).findFirst().orElse(null);
    if (first == null) {
      boolean named = !edits.isEmpty() || !request.filter().ids().isEmpty();
      return report(
          outcomes,
          Counts.ZERO,
          named ? ReplayErrors.NOT_FOUND.because("no listed record has that id") : null);
    }
    ReplayContext context = ReplayContext.of(plan);
    try (Payloads payloads = new Payloads(plan.input().decoding().format(), context);
        Rereadable.CurrentRows rows =
            plan.source() instanceof Rereadable source ? source.openCurrentRows(context) : null) {
      return run(first, payloads, rows, outcomes);
    }
  }

  private ReplayReport run(
      ErrorRecord first,
      Payloads payloads,
      Rereadable.@Nullable CurrentRows rows,
      Outcomes outcomes) {
    List<String> tables = rows == null ? List.of() : rows.tables();
    Payload sample = Edits.sendsPayload(first) ? payloads.of(first) : null;
    topics.add(first.position().lane().stream());
    ReplayRun look = new ReplayRun(plan, inputsOf(tables, sample), NothingToRead::new, null, null);
    WeirException failure = look.run(runner).failure();
    Outline chain = look.outline();
    if (failure != null || chain == null) {
      return report(outcomes, Counts.ZERO, failure);
    }
    holdsRecords = chain.holdsRecords();
    Targets targets = new Targets(plan, chain, payloads, edits);
    Supplier<Rehearsal> rehearsal =
        () -> new Rehearsal(plan, runner, inputsOf(tables, sample), payloads, chosen);
    failure = edits.isEmpty() ? null : checkEdits(targets, rehearsal.get());
    JavaChains javaChains = new JavaChains(plan, chain);
    int[] entries = survey(targets, javaChains);
    failure = failure != null ? failure : javaChains.refusal(request.force());
    if (failure != null) {
      // The other warnings would only mislead.
      warnings.clear();
    }
    boolean looks = rows == null && (request.skipExisting() || !request.overwrite());
    if (failure == null && looks && !look.keyedSinks().isEmpty()) {
      // A change whose key is absent would bring back a row that a later change has deleted.
      Overwrites overwrites =
          new Overwrites(look.keyedSinks(), plan.source().isChangeStream(), chosen);
      failure = rehearsal.get().lookFor(overwrites, batchesOf(entries, targets));
      entries = warnOfOverwrites(overwrites.found(entries), entries);
    }
    Batches batches = batchesOf(entries, targets);
    failure = failure != null ? failure : giveWarnings(batches);
    if (failure != null || Thread.currentThread().isInterrupted()) {
      return report(outcomes, Counts.ZERO, failure);
    }
    return send(
        batches,
        record -> rows == null ? payloads.of(record) : rows.current(payloads.of(record)),
        inputsOf(tables, sample),
        outcomes);
  }

  private ReplayReport send(
      Batches batches,
      Function<ErrorRecord, @Nullable Payload> payloads,
      ReplayRun.Inputs inputs,
      Outcomes outcomes) {
    BitSet interrupted = new BitSet();
    batches.interrupted().forEach(interrupted::set);
    Tokens tokens = new Tokens();
    Sender sender = new Sender(batches, payloads, outcomes, tokens, false);
    ExitReport run =
        new ReplayRun(plan, inputs, sender::reopened, request.dryRun() ? null : tokens, null)
            .run(runner);
    if (run.status() == Status.STOPPED && run.failure() == null) {
      // The interrupt that has stopped the run would close the file that is written to.
      boolean isInterrupted = Thread.interrupted();
      try {
        sender.stopped(id -> interrupted.get(chosen.entryOf(id)));
      } catch (WeirException _) {
        // The next replay then gives a warning too many.
      } finally {
        if (isInterrupted) {
          Thread.currentThread().interrupt();
        }
      }
    }
    return conclude(run, outcomes);
  }

  private ReplayRun.Inputs inputsOf(List<String> tables, @Nullable Payload sample) {
    return new ReplayRun.Inputs(List.copyOf(topics), tables, sample);
  }

  private Batches batchesOf(int[] entries, Targets targets) {
    return new Batches(
        chosen, entries, targets, Math.min(MAX_BATCH_BYTES, plan.tuning().memoryBytes() / 4));
  }

  /** Returns the failure of a rehearsal, if any. */
  private @Nullable WeirException checkEdits(Targets targets, Rehearsal rehearsal) {
    SiblingEdits siblings = new SiblingEdits(chosen, targets);
    WeirException failure = siblings.check(rehearsal);
    failure = failure != null ? failure : UntypedEdits.retype(chosen, targets, rehearsal);
    chosen = chosen.plus(siblings.joined());
    return failure;
  }

  /** Looks at every chosen record, and returns the entries to send, in order. */
  private int[] survey(Targets targets, JavaChains javaChains) {
    Set<String> unlisted = new LinkedHashSet<>(edits.keySet());
    SourceOrder order = new SourceOrder();
    for (int entry : chosen.entries().stream().toArray()) {
      ErrorRecord record = Thread.currentThread().isInterrupted() ? null : chosen.read(entry);
      if (record != null) {
        unlisted.remove(record.id());
        javaChains.add(record);
        survey(record, targets.of(record));
        order.add(entry, record);
      }
    }
    unlisted.forEach(
        id ->
            warn(
                ReplayWarning.Kind.LEFT,
                "Not sent: no chosen record has the id of this edit",
                id,
                1));
    return order.entries();
  }

  /** Warns of the records that would replace a row, and returns the entries to send. */
  private int[] warnOfOverwrites(Map<String, BitSet> overwritesBySink, int[] entries) {
    BitSet all = new BitSet();
    overwritesBySink.forEach(
        (sink, found) -> {
          all.or(found);
          String risk =
              (sink.equals(Targets.ONLY_SINK) ? " sink" : " sink " + sink)
                  + " writes by key, and may have a newer row that a record would replace";
          warn(
              request.skipExisting() ? ReplayWarning.Kind.LEFT : ReplayWarning.Kind.MAY_OVERWRITE,
              (request.skipExisting() ? "Not sent: the" : "The") + risk,
              chosen.version(found.nextSetBit(0)).id(),
              found.cardinality());
        });
    existing = all.cardinality();
    return request.skipExisting()
        ? Arrays.stream(entries).filter(entry -> !all.get(entry)).toArray()
        : entries;
  }

  /** Returns why the replay is refused, if it is. */
  private @Nullable WeirException giveWarnings(Batches batches) {
    batches
        .interrupted()
        .forEach(
            entry ->
                warn(
                    ReplayWarning.Kind.INTERRUPTED,
                    "An earlier replay ended while sending, so a sink with neither keys nor tokens may get rows twice",
                    chosen.version(entry).id(),
                    1));
    warnings.values().forEach(request.onWarning());
    return warnings.values().stream()
        .flatMap(warning -> Stream.ofNullable(refusalFor(warning)))
        .findFirst()
        .orElse(null);
  }

  /** Nobody could heed a warning in the moment before the first write, so harm needs consent. */
  private @Nullable WeirException refusalFor(ReplayWarning warning) {
    return switch (warning.kind()) {
      case SIBLINGS -> request.force() ? null : ReplayErrors.UNSAFE.because(warning.toString());
      case MAY_OVERWRITE ->
          request.dryRun() ? null : ReplayErrors.MAY_OVERWRITE.because(warning.toString());
      case INTERRUPTED, LEFT -> null;
    };
  }

  private void survey(ErrorRecord record, Target target) {
    switch (target) {
      case Target.Left(String reason) ->
          warn(ReplayWarning.Kind.LEFT, "Not sent: " + reason, record.id(), 1);
      case Target.Sent sent -> {
        if (topics.size() < MAX_TOPICS) {
          topics.add(record.position().lane().stream());
        }
        if (sent.doubt() != null) {
          warn(
              ReplayWarning.Kind.SIBLINGS,
              "Delivered rows would be sent again: " + sent.doubt(),
              record.id(),
              1);
        }
      }
    }
  }

  private ReplayReport conclude(ExitReport run, Outcomes outcomes) {
    if (outcomes.notFound > 0) {
      warn(
          ReplayWarning.Kind.LEFT,
          "Not sent: the pipeline no longer makes that record of its payload, or routes it elsewhere",
          outcomes.exampleNotFound,
          outcomes.notFound);
    }
    if (outcomes.changing > 0) {
      warn(
          ReplayWarning.Kind.LEFT,
          "Not resolved: the row keeps changing, so the sink may have an older one. Replay it again",
          outcomes.exampleChanging,
          outcomes.changing);
    }
    WeirException failure = ReplayRun.failureOf(run);
    if (failure == null) {
      failure =
          outcomes.resolved == 0 && run.counts().written() == 0 && run.status() == Status.FINISHED
              ? ReplayErrors.NOTHING_RESOLVED.because("all have failed again, or were not sent")
              : null;
    }
    return report(outcomes, run.counts(), failure);
  }

  private void warn(ReplayWarning.Kind kind, String message, String id, long records) {
    warnings.merge(message, new ReplayWarning(kind, message, records, id), ReplayWarning::plus);
  }

  private ReplayReport report(Outcomes outcomes, Counts counts, @Nullable WeirException failure) {
    // A row that a stage has held back may be of any record.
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
