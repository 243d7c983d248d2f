package dev.weir.replay.run;

import static dev.weir.replay.store.ErrorRecords.sendsPayload;
import static dev.weir.replay.store.ErrorRecords.withIds;
import static dev.weir.replay.store.ErrorRecords.withOriginal;
import static dev.weir.replay.store.ErrorRecords.withTime;

import dev.weir.api.report.ErrorRecord;
import dev.weir.engine.errors.ErrorIds;
import dev.weir.engine.plan.Plan;
import dev.weir.replay.ErrorSummary;
import dev.weir.replay.ReplayReport.Cause;
import dev.weir.replay.store.ErrorLog;
import dev.weir.replay.store.ErrorLogWriter;
import dev.weir.replay.store.RecordVersion;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts the outcomes of replayed records, and stores them in a crash-safe order. */
final class OutcomeRecorder {
  private final @Nullable ErrorLogWriter writer;
  private final Plan<?, ?> plan;
  private final ErrorLog.Selection chosen;
  private final Consumer<TrackedPayload> onSettled;
  private final Consumer<ErrorRecord> onFailure;
  private final Map<List<@Nullable String>, Cause> causes = new LinkedHashMap<>();
  long resolved;

  /** The resolved records of which a sink has written a row. */
  long withRows;

  long failedAgain;
  long notFound;
  String exampleNotFound = "";
  long changing;
  String exampleChanging = "";

  /** {@code writer} is null in a dry run. */
  OutcomeRecorder(
      Plan<?, ?> plan,
      ErrorLog.Selection chosen,
      @Nullable ErrorLogWriter writer,
      Consumer<TrackedPayload> onSettled,
      Consumer<ErrorRecord> onFailure) {
    this.onFailure = onFailure;
    this.onSettled = onSettled;
    this.plan = plan;
    this.chosen = chosen;
    this.writer = writer;
  }

  /** Stores a batch's token before anything of it is sent, and returns it. */
  String sending(List<List<ReplayItem>> batch) {
    List<RecordVersion> records =
        batch.stream().flatMap(List::stream).map(each -> RecordVersion.of(each.record())).toList();
    String token = ErrorLogWriter.tokenOf(plan.name(), records);
    if (writer != null) {
      writer.markSending(token, records);
    }
    return token;
  }

  /** Stores the outcomes of completed payloads. It can be repeated after a failure. */
  void settle(String token, List<TrackedPayload> payloads) {
    List<RecordVersion> delivered = new ArrayList<>();
    List<ErrorRecord> added = new ArrayList<>();
    List<ErrorRecord> replacing = new ArrayList<>();
    List<String> missed = new ArrayList<>();
    int written = 0;
    for (TrackedPayload payload : payloads) {
      for (ErrorRecord untraced : payload.untracedFailures()) {
        String id = ErrorIds.digest(token, added.size());
        added.add(withIds(untraced, id, id));
      }
      for (ItemOutcome outcome : payload.outcomes()) {
        List<ErrorRecord> successors = outcome.successors(plan.errors().content());
        if (!successors.isEmpty()) {
          successors.stream()
              .map(this::inCurrentFormat)
              .forEach(each -> (each.id().equals(outcome.item.id()) ? replacing : added).add(each));
        } else if (outcome.isResolved()) {
          delivered.add(RecordVersion.of(outcome.item.record()));
          written += outcome.hasRows() ? 1 : 0;
        } else {
          missed.add(outcome.item.id());
        }
      }
    }
    if (writer != null) {
      // The old record is replaced last, so that after a crash it is replayed again.
      added.replaceAll(this::asLatest);
      writer.store(added);
      writer.markDelivered(token, delivered);
      writer.store(replacing);
    }
    payloads.forEach(onSettled);
    Stream.concat(replacing.stream(), added.stream()).forEach(this::report);
    resolved += delivered.size();
    withRows += written;
    failedAgain += replacing.size();
    notFound += missed.size();
    exampleNotFound = missed.isEmpty() ? exampleNotFound : missed.getFirst();
  }

  List<Cause> causes() {
    return causes.values().stream()
        .sorted(Comparator.comparingLong(cause -> -cause.count()))
        .toList();
  }

  private void report(ErrorRecord failure) {
    List<@Nullable String> key = Arrays.asList(failure.stage(), failure.code(), failure.field());
    if (causes.size() < ErrorSummary.MAX_GROUPS || causes.containsKey(key)) {
      causes.merge(key, causeOf(failure), (first, _) -> plusOne(first));
    }
    onFailure.accept(failure);
  }

  /** Counts items whose source row changed each time that it was sent. They stay in the list. */
  void leaveChanging(List<ReplayItem> items) {
    changing += items.size();
    exampleChanging = items.getFirst().id();
  }

  /**
   * Makes the record later than any stored version of its id, even if the clock has not advanced. A
   * replay that crashed may have stored such a version, and it may be resolved by now.
   */
  private ErrorRecord asLatest(ErrorRecord record) {
    Instant latest = chosen.latestOf(record.id());
    return latest == null || record.time().isAfter(latest)
        ? record
        : withTime(record, latest.plusMillis(1));
  }

  /** Stores the current format with the record, since its new lineage refers to that. */
  private ErrorRecord inCurrentFormat(ErrorRecord record) {
    ErrorRecord.Original old = record.original();
    return old == null || !sendsPayload(record)
        ? record
        : withOriginal(record, inCurrentFormat(old));
  }

  private ErrorRecord.Original inCurrentFormat(ErrorRecord.Original old) {
    if (old.edit() instanceof ErrorRecord.Edit(var headers, var payload)) {
      return old.withEdit(new ErrorRecord.Edit(headers, inCurrentFormat(payload)));
    }
    String format = plan.input().decoding().format().nameFor(old.decoding());
    return old.format().equals(format)
        ? old
        : new ErrorRecord.Original(old.value(), old.key(), format, old.decoding());
  }

  private static Cause causeOf(ErrorRecord failure) {
    return new Cause(
        failure.stage(), failure.code(), failure.field(), 1, failure.id(), failure.explanation());
  }

  private static Cause plusOne(Cause cause) {
    return new Cause(
        cause.stage(),
        cause.code(),
        cause.field(),
        cause.count() + 1,
        cause.exampleId(),
        cause.explanation());
  }
}
