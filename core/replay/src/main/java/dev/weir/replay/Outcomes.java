package dev.weir.replay;

import dev.weir.api.report.ErrorRecord;
import dev.weir.engine.errors.ErrorIds;
import dev.weir.engine.plan.Plan;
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

/** Records what has become of replayed records, in an order that loses none in a crash. */
final class Outcomes {
  private final @Nullable ArchiveWriter writer;
  private final Plan<?, ?> plan;
  private final Archive.Selection chosen;
  private final Consumer<Resend> onSettled;
  private final Consumer<ErrorRecord> onFailure;
  private final Map<List<@Nullable String>, ReplayReport.Cause> causes = new LinkedHashMap<>();
  long resolved;

  /** Those of the resolved records of which a sink has written a row. */
  long withRows;

  long failedAgain;
  long notFound;
  String exampleNotFound = "";
  long changing;
  String exampleChanging = "";

  /**
   * @param writer null in a dry run
   */
  Outcomes(
      Plan<?, ?> plan,
      Archive.Selection chosen,
      @Nullable ArchiveWriter writer,
      Consumer<Resend> onSettled,
      Consumer<ErrorRecord> onFailure) {
    this.onFailure = onFailure;
    this.onSettled = onSettled;
    this.plan = plan;
    this.chosen = chosen;
    this.writer = writer;
  }

  /** Stores a batch's token before anything of it is sent, and returns it. */
  String sending(List<List<Target.Sent>> batch) {
    List<Version> records =
        batch.stream().flatMap(List::stream).map(each -> Version.of(each.record())).toList();
    String token = Resolution.tokenOf(plan.name(), records);
    if (writer != null) {
      writer.resolve(token, Resolution.State.SENDING, records);
    }
    return token;
  }

  /** The sinks have answered for these payloads. After a failure it can be called again. */
  void settle(String token, List<Resend> payloads) {
    List<Version> delivered = new ArrayList<>();
    List<ErrorRecord> added = new ArrayList<>();
    List<ErrorRecord> replacing = new ArrayList<>();
    List<String> missed = new ArrayList<>();
    int written = 0;
    for (Resend payload : payloads) {
      payload
          .strays()
          .forEach(stray -> added.add(stray.renamed(ErrorIds.digest(token, added.size()))));
      for (Fate fate : payload.fates()) {
        List<ErrorRecord> successors = fate.successors(plan.errors().content());
        if (!successors.isEmpty()) {
          successors.stream()
              .map(this::inPresentFormat)
              .forEach(
                  each ->
                      (each.id().equals(fate.target.record().id()) ? replacing : added).add(each));
        } else if (fate.isResolved()) {
          delivered.add(Version.of(fate.target.record()));
          written += fate.hasRows() ? 1 : 0;
        } else {
          missed.add(fate.target.record().id());
        }
      }
    }
    if (writer != null) {
      // Until it is replaced, the old record stands for all that has come of it.
      added.replaceAll(this::asLatest);
      writer.store(added);
      writer.resolve(token, Resolution.State.DELIVERED, delivered);
      writer.store(replacing);
    }
    payloads.forEach(onSettled);
    Stream.concat(replacing.stream(), added.stream()).forEach(this::tell);
    resolved += delivered.size();
    withRows += written;
    failedAgain += replacing.size();
    notFound += missed.size();
    exampleNotFound = missed.isEmpty() ? exampleNotFound : missed.getFirst();
  }

  List<ReplayReport.Cause> causes() {
    return causes.values().stream()
        .sorted(Comparator.comparingLong(cause -> -cause.count()))
        .toList();
  }

  private void tell(ErrorRecord failure) {
    List<@Nullable String> key = Arrays.asList(failure.stage(), failure.code(), failure.field());
    if (causes.size() < ErrorSummary.MAX_GROUPS || causes.containsKey(key)) {
      causes.merge(key, ReplayReport.Cause.of(failure), ReplayReport.Cause::plus);
    }
    onFailure.accept(failure);
  }

  /** Their row has changed each time that it was sent, so they stay in the list. */
  void leaveChanging(List<Target.Sent> targets) {
    changing += targets.size();
    exampleChanging = targets.getFirst().record().id();
  }

  /**
   * A replay that crashed may have stored a record with this id, which may be resolved by now. This
   * one must outrank it, also if the clock has not moved on since.
   */
  private ErrorRecord asLatest(ErrorRecord record) {
    Instant latest = chosen.latestOf(record.id());
    return latest == null || record.time().isAfter(latest)
        ? record
        : record.withTime(latest.plusMillis(1));
  }

  /** A new lineage is that of the present format. */
  private ErrorRecord inPresentFormat(ErrorRecord record) {
    ErrorRecord.Original old = record.original();
    return old == null || !Edits.sendsPayload(record)
        ? record
        : record.withOriginal(inPresentFormat(old));
  }

  private ErrorRecord.Original inPresentFormat(ErrorRecord.Original old) {
    if (old.edit() instanceof ErrorRecord.Edit(var headers, var payload)) {
      return old.withEdit(new ErrorRecord.Edit(headers, inPresentFormat(payload)));
    }
    String format = plan.input().decoding().format().nameFor(old.decoding());
    return old.format().equals(format)
        ? old
        : new ErrorRecord.Original(old.value(), old.key(), format, old.decoding());
  }
}
