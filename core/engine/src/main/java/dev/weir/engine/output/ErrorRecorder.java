package dev.weir.engine.output;

import dev.weir.api.Metrics;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.report.ErrorRecord.Original;
import dev.weir.api.report.ErrorRecord.Position;
import dev.weir.api.source.Payload;
import dev.weir.api.tuning.ErrorContent;
import dev.weir.api.type.Row;
import dev.weir.binding.Binder;
import dev.weir.engine.chain.Stage;
import dev.weir.engine.checkpoint.RecordRef;
import dev.weir.engine.errors.ErrorIds;
import dev.weir.engine.metrics.StageKind;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.run.RunContext;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the {@link ErrorRecord} of each record that fails in one worker. */
final class ErrorRecorder {
  /** A large payload that fans out into many failures must not fill the heap with its copies. */
  private static final long MAX_COPIED_BYTES = 16 << 20;

  private static final String NO_NOTES = ErrorIds.textOf(Map.of());

  private final RunContext run;
  private final Map<String, Metrics.Counter> countersByCode = new HashMap<>();
  private List<Stage> stages = List.of();
  private @Nullable String pipelineHash;
  private List<String> fanOuts = List.of();

  /**
   * The payload whose original was last stored in an error record. It is compared by ticket and not
   * by id: if the payload has been read again, the first error records may never be sent.
   */
  private @Nullable RecordRef lastOriginal;

  private @Nullable ErrorRecord lastWithOriginal;
  private long copiedBytes;

  /** A large payload may have many failures, so its id is computed once for them all. */
  private @Nullable RecordRef lastHashed;

  private String lastPayloadId = "";
  private Map<String, String> lastNotes = Map.of();
  private String lastNotesText = NO_NOTES;

  private @Nullable WeirException lastExplained;
  private String lastExplanation = "";

  ErrorRecorder(RunContext run) {
    this.run = run;
  }

  void setChainStages(List<Stage> chain) {
    stages = chain;
    fanOuts = chain.stream().flatMap(stage -> Stream.ofNullable(stage.fanOut())).toList();
  }

  /** Each batch of error records is read back alone, so the next one needs its own original. */
  void batchSealed() {
    if (run.plan().errors().sharesOriginals()) {
      lastOriginal = null;
      lastWithOriginal = null;
    }
  }

  ErrorRecord record(Stage stage, RecordRef ref, @Nullable Object current, WeirException failure) {
    countersByCode.computeIfAbsent(failure.code(), this::counter).add(1);
    // A record that a stage has held back may be of another payload, so it has no original.
    boolean isPayloadUnknown =
        stage.kind().isAfterChain() ? ref.ticket().mixesPayloads : stage.isAfterHoldingStage();
    Payload payload = isPayloadUnknown ? new UnknownPayload(run.uniqueId()) : ref.payload();
    String payloadId = isPayloadUnknown ? ErrorIds.payloadIdOf(payload, NO_NOTES) : idOf(ref);
    ErrorContent content = run.plan().errors().content();
    boolean keepsCurrent = isPayloadUnknown || content != ErrorContent.ORIGINAL;
    boolean hasOriginal = !isPayloadUnknown && (content != ErrorContent.CURRENT || current == null);
    ByteBuffer value = payload.value();
    int payloadBytes = value == null ? 0 : value.remaining();
    boolean keepsOriginal = hasOriginal && needsOwnCopy(ref, payloadBytes);
    ErrorRecord record =
        new ErrorRecord(
            ErrorIds.digest(payloadId, stage.name(), ref.child()),
            payloadId,
            run.pipeline(),
            pipelineHash(),
            Instant.ofEpochMilli(run.scheduler().now().toEpochMilli()),
            stage.name(),
            stage.kind() == StageKind.SINK ? stage.name() : null,
            failure.code(),
            explanationOf(failure),
            failure.field(ErrorField.FIELD),
            Position.of(payload),
            ref.child(),
            isPayloadUnknown ? null : lineage(stage, ref),
            0,
            payload.headers(),
            keepsOriginal ? original(payload, ref) : null,
            keepsCurrent ? Binder.plainValue(current) : null,
            false,
            hasOriginal ? null : payload.key(),
            hasJavaChain());
    if (keepsOriginal) {
      lastWithOriginal = record;
    }
    run.recentErrors().add(record.sharingOriginalOf(lastWithOriginal), payloadBytes);
    return record;
  }

  private String idOf(RecordRef ref) {
    if (!ref.isOfSamePayload(lastHashed)) {
      lastHashed = ref;
      Map<String, String> notes = ref.ticket().decodingNotes(ref.payloadIndex());
      lastPayloadId = ErrorIds.payloadIdOf(ref.payload(), textOf(notes));
    }
    return lastPayloadId;
  }

  @SuppressWarnings("ReferenceEquality") // The instance changes only when the schema does.
  private String textOf(Map<String, String> notes) {
    if (notes != lastNotes) {
      lastNotes = notes;
      lastNotesText = ErrorIds.textOf(notes);
    }
    return lastNotesText;
  }

  private boolean hasJavaChain() {
    Plan<?, ?> plan = run.plan();
    return !plan.errors().definedByFile()
        && (!stages.isEmpty() || plan.input().decoding().type() != Row.class);
  }

  private String pipelineHash() {
    if (pipelineHash == null) {
      pipelineHash =
          ErrorIds.hashOf(
              run.plan(),
              run.plan().input().decoding().format().name(),
              stages.stream().map(Stage::name).toList());
    }
    return pipelineHash;
  }

  /** Reuses the last explanation if it can, since bad records tend to fail in the same way. */
  private String explanationOf(WeirException failure) {
    if (lastExplained == null || !failure.saysTheSameAs(lastExplained)) {
      lastExplained = failure.withoutCause();
      lastExplanation = failure.explain(ErrorField.Visibility.RECORD_CONTENT);
    }
    return lastExplanation;
  }

  private ErrorRecord.Lineage lineage(Stage stage, RecordRef ref) {
    int depth = stage.kind().isAfterChain() ? fanOuts.size() : stage.fanOutsBefore();
    return new ErrorRecord.Lineage(ref.path(depth), fanOuts);
  }

  /** True if a failure gets its own copy of the original, and false if it shares the last one's. */
  private boolean needsOwnCopy(RecordRef ref, int payloadBytes) {
    if (!ref.isOfSamePayload(lastOriginal)) {
      lastOriginal = ref;
      copiedBytes = 0;
      return true;
    }
    copiedBytes += payloadBytes;
    return !run.plan().errors().sharesOriginals() && copiedBytes <= MAX_COPIED_BYTES;
  }

  private Original original(Payload payload, RecordRef ref) {
    Map<String, String> notes =
        payload.defect() == null
            ? ref.ticket().decodingNotes(ref.payloadIndex())
            : Map.of(Original.INCOMPLETE, "true");
    String format = run.plan().input().decoding().format().nameFor(notes);
    ByteBuffer value = payload.value();
    return new Original(value == null ? null : bytesOf(value), payload.key(), format, notes);
  }

  /** A payload's bytes never change, so a large one that has its array to itself is not copied. */
  private static byte[] bytesOf(ByteBuffer value) {
    if (value.arrayOffset() == 0 && value.remaining() == value.array().length) {
      return value.array();
    }
    byte[] bytes = new byte[value.remaining()];
    value.get(value.position(), bytes);
    return bytes;
  }

  private Metrics.Counter counter(String code) {
    return run.metrics()
        .counter("etl_error_records_total", "Error records made", Map.of("code", code));
  }
}
