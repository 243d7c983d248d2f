package dev.weir.engine.errors;

import dev.weir.api.report.ErrorRecord;
import dev.weir.api.source.Meta;
import dev.weir.api.source.Payload;
import dev.weir.binding.Shape;
import dev.weir.engine.plan.Plan;
import dev.weir.toolkit.text.IsoText;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Derives the ids and hashes of error records. They are stored, so they must never change. */
public final class ErrorIds {
  private static final ThreadLocal<PartsDigest> DIGESTS = ThreadLocal.withInitial(PartsDigest::new);

  private ErrorIds() {}

  /**
   * A position alone does not identify a payload: a topic may be recreated, or a database restored.
   *
   * @param decodingNotes from {@link #textOf}. They tell equal bytes apart that have another header
   *     or schema.
   */
  public static String payloadIdOf(Payload payload, String decodingNotes) {
    List<Meta.Header> headers = payload.headers();
    Instant timestamp = payload.timestamp();
    @Nullable Object[] parts = new Object[7 + 2 * headers.size()];
    parts[0] = payload.lane().stream();
    parts[1] = payload.lane().part();
    parts[2] = payload.offset();
    parts[3] = timestamp == null ? null : IsoText.of(timestamp);
    parts[4] = payload.key();
    parts[5] = payload.value();
    for (int i = 0; i < headers.size(); i++) {
      parts[6 + 2 * i] = headers.get(i).name();
      parts[7 + 2 * i] = headers.get(i).value();
    }
    parts[parts.length - 1] = decodingNotes;
    return digest(parts);
  }

  /** Decoding notes as a payload's id includes them. */
  public static String textOf(Map<String, String> decodingNotes) {
    return new TreeMap<>(decodingNotes).toString();
  }

  /** The {@link ErrorRecord#pipelineHash()} of a pipeline that has this format and these stages. */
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
    return DIGESTS.get().of(parts);
  }
}
