package dev.weir.replay.run;

import static dev.weir.replay.ReplayWarning.Kind.LEFT;
import static dev.weir.replay.store.ErrorRecords.sendsPayload;

import dev.weir.api.report.ErrorRecord;
import dev.weir.engine.errors.ErrorIds;
import dev.weir.engine.plan.Plan;
import dev.weir.replay.ErrorSummary;
import dev.weir.replay.ReplayReport.Cause;
import dev.weir.replay.ReplayWarning;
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
final class OutcomeRecorder implements ReplayReader.Listener {
  private static final String NOT_FOUND =
      "Not sent: the pipeline no longer makes that record of its payload, or routes it elsewhere";
  private static final String CHANGING =
      "Not resolved: the row keeps changing, so the sink may have an older one. Replay it again";

  private final @Nullable ErrorLogWriter writer;
  private final Plan<?, ?> plan;
  private final ErrorLog.Selection chosen;
  private final Consumer<ReplayWarning> onWarning;
  private final Consumer<ErrorRecord> onFailure;
  private final Map<List<@Nullable String>, Cause> causes = new LinkedHashMap<>();
  long resolved;

  /** The resolved records of which a sink has written a row. */
  long withRows;

  long failedAgain;

  /** {@code writer} is null in a dry run. */
  OutcomeRecorder(
      Plan<?, ?> plan,
      ErrorLog.Selection chosen,
      @Nullable ErrorLogWriter writer,
      Consumer<ReplayWarning> onWarning,
      Consumer<ErrorRecord> onFailure) {
    this.onFailure = onFailure;
    this.onWarning = onWarning;
    this.plan = plan;
    this.chosen = chosen;
    this.writer = writer;
  }

  @Override
  public String sending(List<List<ReplayItem>> batch) {
    List<RecordVersion> records =
        batch.stream().flatMap(List::stream).map(each -> RecordVersion.of(each.record())).toList();
    String token = ErrorLogWriter.tokenOf(plan.name(), records);
    if (writer != null) {
      writer.markSending(token, records);
    }
    return token;
  }

  @Override
  public void settle(String token, List<TrackedPayload> payloads) {
    List<RecordVersion> delivered = new ArrayList<>();
    List<ErrorRecord> added = new ArrayList<>();
    List<ErrorRecord> replacing = new ArrayList<>();
    List<String> missed = new ArrayList<>();
    int written = 0;
    for (TrackedPayload payload : payloads) {
      for (ErrorRecord untraced : payload.untracedFailures) {
        String id = ErrorIds.digest(token, added.size());
        added.add(untraced.renamed(id));
      }
      for (ItemOutcome outcome : payload.outcomes) {
        List<ErrorRecord> successors = outcome.successors(plan.errors().content());
        if (!successors.isEmpty()) {
          for (ErrorRecord each : successors) {
            (each.id().equals(outcome.item.id()) ? replacing : added).add(inCurrentFormat(each));
          }
        } else if (outcome.isResolved()) {
          delivered.add(RecordVersion.of(outcome.item.record()));
          written += outcome.rows > 0 ? 1 : 0;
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
    Stream.concat(replacing.stream(), added.stream()).forEach(this::report);
    resolved += delivered.size();
    withRows += written;
    failedAgain += replacing.size();
    missed.forEach(id -> onWarning.accept(new ReplayWarning(LEFT, NOT_FOUND, 1, id)));
  }

  @Override
  public void leaveChanging(List<ReplayItem> items) {
    onWarning.accept(new ReplayWarning(LEFT, CHANGING, items.size(), items.getFirst().id()));
  }

  List<Cause> causes() {
    return causes.values().stream()
        .sorted(Comparator.comparingLong(cause -> -cause.count()))
        .toList();
  }

  private void report(ErrorRecord failure) {
    List<@Nullable String> key = Arrays.asList(failure.stage(), failure.code(), failure.field());
    Cause known = causes.get(key);
    if (known != null || causes.size() < ErrorSummary.MAX_GROUPS) {
      long count = known == null ? 1 : known.count() + 1;
      String id = known == null ? failure.id() : known.exampleId();
      String explanation = known == null ? failure.explanation() : known.explanation();
      causes.put(
          key, new Cause(failure.stage(), failure.code(), failure.field(), count, id, explanation));
    }
    onFailure.accept(failure);
  }

  /**
   * Makes the record later than any stored version of its id, even if the clock has not advanced. A
   * replay that crashed may have stored such a version, and it may be resolved by now.
   */
  private ErrorRecord asLatest(ErrorRecord record) {
    Instant latest = chosen.latestOf(record.id());
    return latest == null || record.time().isAfter(latest)
        ? record
        : record.withTime(latest.plusMillis(1));
  }

  /** Stores the current format with the record, since its new lineage refers to that. */
  private ErrorRecord inCurrentFormat(ErrorRecord record) {
    ErrorRecord.Original old = record.original();
    return old == null || !sendsPayload(record)
        ? record
        : record.withOriginal(inCurrentFormat(old));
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
}
