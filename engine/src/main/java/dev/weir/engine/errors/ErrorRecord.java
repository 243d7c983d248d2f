package dev.weir.engine.errors;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.source.Lane;
import dev.weir.api.source.Meta;
import dev.weir.api.source.Payload;
import dev.weir.binding.Shape;
import dev.weir.engine.plan.Plan;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A record that failed, with all that it takes to understand and replay it.
 *
 * @param id the same whenever the same record of the same payload fails at the same stage
 * @param payloadId the same for all failures of one payload, from its position and its contents
 * @param pipelineHash of the pipeline's definition
 * @param sink the sink that refused the record, if one did
 * @param field the path of the failing field, if there is one
 * @param child which of the payload's records: 0 is the decoded one, and what fan-outs emit counts
 *     from 1
 * @param lineage null where a stage has held the record back, or an earlier version has stored it
 * @param replays how often it has been replayed
 * @param original null if it is not kept, or if an earlier failure of the payload in the same batch
 *     has it
 * @param current the value at the failing stage, if it is kept
 * @param currentEdited whether the current value stems from an edit, so that a replay goes on from
 *     it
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
  private static final ThreadLocal<MessageDigest> SHA_256 =
      ThreadLocal.withInitial(ErrorRecord::newSha256);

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
     * The format of a record that had only a current value, which is kept here once it is edited.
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
   * Tells a record from the others of its payload, whatever becomes of those.
   *
   * @param path its place among the payload's decoded records, from 0, and then among what each
   *     fan-out before the stage has made of its parent, from 1. Empty for the payload as a whole.
   * @param fanOuts the names of all of the pipeline's fan-outs
   */
  public record Lineage(List<Integer> path, List<String> fanOuts) {}

  /** This record with the original that {@code earlier} has, if that is of the same payload. */
  public ErrorRecord sharingOriginalOf(@Nullable ErrorRecord earlier) {
    return original != null || earlier == null || !earlier.payloadId.equals(payloadId)
        ? this
        : withOriginal(earlier.original);
  }

  /** This record as a replay reads it: with its edit, if it has one, in place of its original. */
  public ErrorRecord asEdited() {
    Edit edit = original == null ? null : original.edit;
    return edit == null ? this : withContent(edit.headers, edit.payload, current);
  }

  /** This record under another id, as one that shares no payload. */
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
      String newId,
      String newPayloadId,
      Instant newTime,
      List<Meta.Header> newHeaders,
      @Nullable Original newOriginal,
      @Nullable Object newCurrent,
      boolean newCurrentEdited) {
    return new ErrorRecord(
        newId,
        newPayloadId,
        pipeline,
        pipelineHash,
        newTime,
        stage,
        sink,
        code,
        explanation,
        field,
        position,
        child,
        lineage,
        replays,
        newHeaders,
        newOriginal,
        newCurrent,
        newCurrentEdited,
        key,
        javaChain);
  }

  /**
   * A position alone does not identify a payload: a topic may be made anew, or a database restored.
   *
   * @param decodingNotes tell equal bytes apart that have another header or schema
   */
  public static String payloadIdOf(Payload payload, Map<String, String> decodingNotes) {
    List<@Nullable Object> parts = new ArrayList<>();
    Collections.addAll(parts, payload.lane().stream(), payload.lane().part(), payload.offset());
    Collections.addAll(parts, payload.timestamp(), payload.key(), payload.value());
    payload.headers().forEach(header -> Collections.addAll(parts, header.name(), header.value()));
    parts.add(new TreeMap<>(decodingNotes));
    return digest(parts.toArray());
  }

  /** The {@link #pipelineHash()} of a pipeline that has this format and these stages. */
  public static String hashOf(Plan<?, ?> plan, String format, List<String> stages) {
    return digest(
        plan.source().description(),
        format,
        Shape.of(plan.input().decoding().type()).struct(),
        stages,
        plan.routes().stream()
            .map(route -> route.name() + "=" + route.sink().description())
            .toList());
  }

  /** 96 bits of SHA-256 over the parts, each with its length, in hexadecimal. */
  public static String digest(@Nullable Object... parts) {
    MessageDigest sha = SHA_256.get();
    sha.reset();
    for (Object part : parts) {
      switch (part) {
        case null -> sha.update((byte) '-');
        case byte[] bytes -> update(sha, ByteBuffer.wrap(bytes));
        case ByteBuffer bytes -> update(sha, bytes.duplicate());
        default -> {
          String value = part.toString();
          sha.update((value.length() + ":").getBytes(UTF_8));
          sha.update(value.getBytes(UTF_8));
        }
      }
    }
    return HexFormat.of().formatHex(sha.digest(), 0, 12);
  }

  private static void update(MessageDigest sha, ByteBuffer bytes) {
    sha.update((bytes.remaining() + "#").getBytes(UTF_8));
    sha.update(bytes);
  }

  private static MessageDigest newSha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has SHA-256", e);
    }
  }
}
