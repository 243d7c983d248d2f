package dev.weir.engine.output;

import dev.weir.api.Metrics;
import dev.weir.api.error.ErrorContent;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.report.ErrorRecord.Original;
import dev.weir.api.report.ErrorRecord.Position;
import dev.weir.api.source.Payload;
import dev.weir.api.type.Row;
import dev.weir.binding.Binder;
import dev.weir.engine.chain.Stage;
import dev.weir.engine.errors.ErrorIds;
import dev.weir.engine.metrics.StageKind;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.run.RunContext;
import java.nio.ByteBuffer;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes one worker's error records. */
final class ErrorRecorder {
  /** A large payload that fans out into many failures must not fill the heap with its copies. */
  private static final long MAX_COPIED_BYTES = 16 << 20;

  private final RunContext run;
  private final Map<String, Metrics.Counter> countersByCode = new HashMap<>();
  private List<Stage> stages = List.of();
  private @Nullable String pipelineHash;
  private List<String> fanOuts = List.of();

  /**
   * The payload whose original an error record has last been given. Its id would not do: if it has
   * been read again, the rows of the first reading may be withdrawn.
   */
  private @Nullable Origin lastOriginal;

  private @Nullable ErrorRecord lastWithOriginal;
  private long copiedBytes;

  /** A large payload may have many failures, and is hashed once for them all. */
  private @Nullable Origin lastHashed;

  private String lastPayloadId = "";

  private @Nullable WeirException lastExplained;
  private String lastExplanation = "";

  ErrorRecorder(RunContext run) {
    this.run = run;
  }

  /** The definition of a pipeline includes its stages, which are known once a chain is built. */
  void defineStages(List<Stage> chain) {
    stages = chain;
    fanOuts = chain.stream().flatMap(stage -> Stream.ofNullable(stage.fanOut())).toList();
  }

  /** Each batch stands alone, so a payload's next failure has the original again. */
  void batchSealed() {
    if (run.plan().errors().sharesOriginals()) {
      lastOriginal = null;
      lastWithOriginal = null;
    }
  }

  ErrorRecord record(Stage stage, Origin origin, @Nullable Object current, WeirException failure) {
    countersByCode.computeIfAbsent(failure.code(), this::counter).add(1);
    // A record that a stage has held back may be of another payload, so it has no original.
    boolean untraceable =
        isAfterChain(stage) ? origin.ticket().mixesPayloads() : stage.isBehindHolder();
    Payload payload =
        untraceable ? new Untraced(run.uniqueId()) : origin.ticket().payload(origin.payload());
    String payloadId = untraceable ? ErrorIds.payloadIdOf(payload, Map.of()) : idOf(origin);
    ErrorContent content = run.plan().errors().content();
    boolean keepsCurrent = untraceable || content != ErrorContent.ORIGINAL;
    boolean hasOriginal = !untraceable && (content != ErrorContent.CURRENT || current == null);
    ByteBuffer value = payload.value();
    int payloadBytes = value == null ? 0 : value.remaining();
    boolean keepsOriginal = hasOriginal && takesCopy(origin, payloadBytes);
    ErrorRecord record =
        new ErrorRecord(
            ErrorIds.digest(payloadId, stage.name(), origin.child()),
            payloadId,
            run.pipeline(),
            pipelineHash(),
            run.scheduler().now().truncatedTo(ChronoUnit.MILLIS),
            stage.name(),
            stage.kind() == StageKind.SINK ? stage.name() : null,
            failure.code(),
            explanationOf(failure),
            failure.field(ErrorField.FIELD),
            Position.of(payload),
            origin.child(),
            untraceable ? null : lineage(stage, origin),
            0,
            payload.headers(),
            keepsOriginal ? original(payload, origin) : null,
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

  private String idOf(Origin origin) {
    if (!payloadOf(origin).equals(lastHashed)) {
      lastHashed = payloadOf(origin);
      lastPayloadId =
          ErrorIds.payloadIdOf(
              origin.ticket().payload(origin.payload()),
              origin.ticket().decodingNotes(origin.payload()));
    }
    return lastPayloadId;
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

  /** Bad records tend to fail alike. */
  private String explanationOf(WeirException failure) {
    if (lastExplained == null || !failure.saysTheSameAs(lastExplained)) {
      lastExplained = failure.withoutCause();
      lastExplanation = failure.explain(ErrorField.Visibility.RECORD_CONTENT);
    }
    return lastExplanation;
  }

  private ErrorRecord.Lineage lineage(Stage stage, Origin origin) {
    int depth = isAfterChain(stage) ? fanOuts.size() : stage.depth();
    return new ErrorRecord.Lineage(
        origin.ticket().receipt().parents().pathOf(origin.payload(), depth, origin.child()),
        fanOuts);
  }

  private static boolean isAfterChain(Stage stage) {
    return stage.kind() == StageKind.SINK || stage.kind() == StageKind.ROUTER;
  }

  /** Whether a failure gets an original of its own, or shares that of the failure before it. */
  private boolean takesCopy(Origin origin, int payloadBytes) {
    if (!payloadOf(origin).equals(lastOriginal)) {
      lastOriginal = payloadOf(origin);
      copiedBytes = 0;
      return true;
    }
    copiedBytes += payloadBytes;
    return !run.plan().errors().sharesOriginals() && copiedBytes <= MAX_COPIED_BYTES;
  }

  private Original original(Payload payload, Origin origin) {
    Map<String, String> notes =
        payload.defect() == null
            ? origin.ticket().decodingNotes(origin.payload())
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

  private static Origin payloadOf(Origin record) {
    return new Origin(record.ticket(), record.payload(), 0);
  }

  private Metrics.Counter counter(String code) {
    return run.metrics()
        .counter("etl_error_records_total", "Error records made", Map.of("code", code));
  }
}
