package dev.weir.api.report;

import dev.weir.api.source.Lane;
import dev.weir.api.source.Meta;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A record that failed, with everything needed to understand and replay it.
 *
 * @param id the same whenever the same record of the same payload fails at the same stage
 * @param payloadId the same for all failures of one payload, from its position and its contents
 * @param pipelineHash a hash of the pipeline's definition
 * @param sink the sink that refused the record, if one did
 * @param field the path of the failing field, if there is one
 * @param child which of the payload's records: 0 is the decoded one, and what fan-outs emit counts
 *     from 1
 * @param lineage null where a stage has held the record back, or an earlier version of Weir stored
 *     it
 * @param replays how often it has been replayed
 * @param original null if it is not kept, or if an earlier failure of the payload in the same batch
 *     has it
 * @param current the value at the failing stage, if it is kept
 * @param currentEdited whether the current value stems from an edit, so that a replay sends it
 *     instead of the original
 * @param key the payload's key, if the original is not kept
 * @param javaChain whether the pipeline had stages or a record type from Java, which no pipeline
 *     file describes. Null if an earlier version has stored the record.
 */
public record ErrorRecord(
    String id,
    String payloadId,
    String pipeline,
    String pipelineHash,
    Instant time,
    String stage,
    @Nullable String sink,
    String code,
    String explanation,
    @Nullable String field,
    Position position,
    int child,
    @Nullable Lineage lineage,
    int replays,
    List<Meta.Header> headers,
    @Nullable Original original,
    @Nullable Object current,
    boolean currentEdited,
    byte @Nullable [] key,
    @Nullable Boolean javaChain) {
  /**
   * Where a payload came from.
   *
   * @param line 0 if the source has no lines
   */
  public record Position(Lane lane, long offset, long line, @Nullable Instant timestamp) {
    public static Position of(Meta meta) {
      return new Position(meta.lane(), meta.offset(), meta.line(), meta.timestamp());
    }
  }

  /**
   * The payload exactly as the source gave it.
   *
   * @param decoding what it takes to decode the value again, such as the writer's schema
   * @param edit what a replay sends in its place, if an edit of it has failed again
   */
  public record Original(
      byte @Nullable [] value,
      byte @Nullable [] key,
      String format,
      Map<String, String> decoding,
      @Nullable Edit edit) {
    /** The key in {@code decoding} of a payload of which the source gave only a part. */
    public static final String INCOMPLETE = "incomplete";

    /**
     * The {@code format} of an original that is really a current value, which an edit has replaced.
     */
    public static final String CURRENT = "current";

    public Original(
        byte @Nullable [] value,
        byte @Nullable [] key,
        String format,
        Map<String, String> decoding) {
      this(value, key, format, decoding, null);
    }

    public Original withEdit(@Nullable Edit other) {
      return new Original(value, key, format, decoding, other);
    }
  }

  /** An edited payload. */
  public record Edit(List<Meta.Header> headers, Original payload) {}

  /**
   * Identifies a record among the others of its payload, independently of what happens to them.
   *
   * @param path its place among the payload's decoded records, from 0, and then among what each
   *     fan-out before the stage has made of its parent, from 1. Empty for the payload as a whole.
   * @param fanOuts the names of all of the pipeline's fan-outs
   */
  public record Lineage(List<Integer> path, List<String> fanOuts) {}

  /**
   * This record with the original of {@code earlier}, if it lacks its own and both are of the same
   * payload.
   */
  public ErrorRecord sharingOriginalOf(@Nullable ErrorRecord earlier) {
    return original != null || earlier == null || !earlier.payloadId.equals(payloadId)
        ? this
        : withContent(headers, earlier.original, current);
  }

  /** This record with its stored edit, if it has one, in place of its original. */
  public ErrorRecord asEdited() {
    Edit edit = original == null ? null : original.edit;
    return edit == null ? this : withContent(edit.headers, edit.payload, current);
  }

  /** This record under an id that is also its payload id, so that it has no siblings. */
  public ErrorRecord renamed(String newId) {
    return copy(newId, newId, time, headers, original, current, currentEdited);
  }

  public ErrorRecord withId(String newId) {
    return copy(newId, payloadId, time, headers, original, current, currentEdited);
  }

  public ErrorRecord withTime(Instant newTime) {
    return copy(id, payloadId, newTime, headers, original, current, currentEdited);
  }

  public ErrorRecord withOriginal(@Nullable Original other) {
    return withContent(headers, other, current);
  }

  public ErrorRecord withCurrentEdited(boolean value) {
    return copy(id, payloadId, time, headers, original, current, value);
  }

  /** This record with other contents, as after an edit. */
  public ErrorRecord withContent(
      List<Meta.Header> newHeaders, @Nullable Original newOriginal, @Nullable Object newCurrent) {
    return copy(id, payloadId, time, newHeaders, newOriginal, newCurrent, currentEdited);
  }

  private ErrorRecord copy(
      String id,
      String payloadId,
      Instant time,
      List<Meta.Header> headers,
      @Nullable Original original,
      @Nullable Object current,
      boolean currentEdited) {
    return new ErrorRecord(
        id,
        payloadId,
        pipeline,
        pipelineHash,
        time,
        stage,
        sink,
        code,
        explanation,
        field,
        position,
        child,
        lineage,
        replays,
        headers,
        original,
        current,
        currentEdited,
        key,
        javaChain);
  }
}
