package dev.weir.engine.errors;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import org.jspecify.annotations.Nullable;

/**
 * Hashes a list of parts for {@link ErrorIds}. Null is hashed as "-", bytes as "LENGTH#" and the
 * bytes, and anything else as "LENGTH:" and its text. Small parts are gathered, since each update
 * of a digest costs about as much as hashing a block. Not thread-safe.
 */
final class PartsDigest {
  private static final int ID_BYTES = 12;
  private static final int MAX_PREFIX_BYTES = 11;
  private static final byte[] HEX = "0123456789abcdef".getBytes(ISO_8859_1);

  private final MessageDigest sha;
  private final byte[] gathered = new byte[2 << 10];
  private int size;

  PartsDigest() {
    try {
      sha = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has SHA-256", e);
    }
  }

  String of(@Nullable Object[] parts) {
    sha.reset();
    size = 0;
    for (Object part : parts) {
      add(part);
    }
    flush();
    byte[] hash = sha.digest();
    byte[] hex = new byte[2 * ID_BYTES];
    for (int i = 0; i < ID_BYTES; i++) {
      hex[2 * i] = HEX[(hash[i] >> 4) & 0xF];
      hex[2 * i + 1] = HEX[hash[i] & 0xF];
    }
    return new String(hex, ISO_8859_1);
  }

  private void add(@Nullable Object part) {
    if (size > gathered.length - MAX_PREFIX_BYTES) {
      flush();
    }
    if (part == null) {
      gathered[size++] = '-';
    } else if (part instanceof byte[] bytes) {
      addPrefix(bytes.length, '#');
      addBytes(ByteBuffer.wrap(bytes));
    } else if (part instanceof ByteBuffer bytes) {
      addPrefix(bytes.remaining(), '#');
      addBytes(bytes);
    } else {
      String text = part.toString();
      addPrefix(text.length(), ':');
      addBytes(ByteBuffer.wrap(text.getBytes(UTF_8)));
    }
  }

  private void addPrefix(int length, char mark) {
    int unit = 1;
    while (length / unit >= 10) {
      unit *= 10;
    }
    for (; unit > 0; unit /= 10) {
      gathered[size++] = (byte) ('0' + length / unit % 10);
    }
    gathered[size++] = (byte) mark;
  }

  private void addBytes(ByteBuffer bytes) {
    int length = bytes.remaining();
    if (length > gathered.length - size) {
      flush();
      sha.update(bytes.duplicate());
    } else {
      bytes.get(bytes.position(), gathered, size, length);
      size += length;
    }
  }

  private void flush() {
    sha.update(gathered, 0, size);
    size = 0;
  }
}
