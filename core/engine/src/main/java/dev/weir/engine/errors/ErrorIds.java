package dev.weir.engine.errors;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.report.ErrorRecord;
import dev.weir.api.source.Payload;
import dev.weir.binding.Shape;
import dev.weir.engine.plan.Plan;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Derives the ids and hashes of error records. They are stored, so they must never change. */
public final class ErrorIds {
  private static final ThreadLocal<MessageDigest> SHA_256 =
      ThreadLocal.withInitial(ErrorIds::newSha256);

  private ErrorIds() {}

  /**
   * A position alone does not identify a payload: a topic may be recreated, or a database restored.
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
