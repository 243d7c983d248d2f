package dev.weir.engine.chain;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.binding.conversion.RecordRows;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** 128 bits of a SHA-256 that stand for a long key. Equal keys have equal digests. */
record KeyDigest(long high, long low) {
  private static final int MAX_DEPTH = 500;
  private static final Comparator<KeyDigest> ORDER =
      Comparator.comparingLong(KeyDigest::high).thenComparingLong(KeyDigest::low);

  /** Null if a part of the key defines its own {@code equals}, with which no digest can agree. */
  static @Nullable KeyDigest of(Object key) {
    return of(key, 0);
  }

  private static @Nullable KeyDigest of(@Nullable Object value, int depth) {
    if (depth > MAX_DEPTH) {
      return null;
    }
    return switch (value) {
      case null -> ofText("null", "");
      case String text -> ofText("text", text);
      case byte[] bytes -> ofBytes("bytes", ByteBuffer.wrap(bytes));
      case ByteBuffer bytes -> ofBytes("bytes", bytes.duplicate());
      case List<?> list -> ofParts("list", list, true, depth);
      case Set<?> set -> ofParts("set", set, false, depth);
      case Map<?, ?> map -> ofParts("map", map.entrySet(), false, depth);
      case Map.Entry<?, ?> entry ->
          ofParts("entry", Arrays.asList(entry.getKey(), entry.getValue()), true, depth);
      case Enum<?> constant -> ofText(constant.getDeclaringClass().getName(), constant.name());
      case Record record when hasImplicitEquals(record) && HeapSize.isReadable(record) ->
          ofParts(record.getClass().getName(), RecordRows.whole(record).entrySet(), true, depth);
      case Number _, Boolean _, Character _, UUID _, TemporalAccessor _, TemporalAmount _ ->
          ofText(value.getClass().getName(), value.toString());
      default -> null;
    };
  }

  /** The {@code equals} that the compiler generates for a record is final. */
  private static boolean hasImplicitEquals(Record record) {
    try {
      return Modifier.isFinal(record.getClass().getMethod("equals", Object.class).getModifiers());
    } catch (NoSuchMethodException impossible) {
      throw new AssertionError(impossible);
    }
  }

  private static @Nullable KeyDigest ofParts(
      String kind, Iterable<?> parts, boolean isOrdered, int depth) {
    List<KeyDigest> digests = new ArrayList<>();
    for (Object part : parts) {
      KeyDigest digest = of(part, depth + 1);
      if (digest == null) {
        return null;
      }
      digests.add(digest);
    }
    if (!isOrdered) {
      digests.sort(ORDER);
    }
    ByteBuffer all = ByteBuffer.allocate(digests.size() * 2 * Long.BYTES);
    digests.forEach(digest -> all.putLong(digest.high).putLong(digest.low));
    return ofBytes(kind, all.flip());
  }

  /** Hashes the chars themselves, since UTF-8 would give all lone surrogates the same bytes. */
  private static KeyDigest ofText(String kind, String text) {
    ByteBuffer chars = ByteBuffer.allocate(text.length() * Character.BYTES);
    chars.asCharBuffer().put(text);
    return ofBytes(kind, chars);
  }

  private static KeyDigest ofBytes(String kind, ByteBuffer bytes) {
    try {
      MessageDigest sha = MessageDigest.getInstance("SHA-256");
      sha.update((kind + ":").getBytes(UTF_8));
      sha.update(bytes);
      ByteBuffer hash = ByteBuffer.wrap(sha.digest());
      return new KeyDigest(hash.getLong(), hash.getLong());
    } catch (NoSuchAlgorithmException impossible) {
      throw new AssertionError(impossible);
    }
  }
}
