package dev.weir.json;

import dev.weir.api.type.FieldNames;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/**
 * A trie of the key sequences seen so far, from which the quick parser predicts the next key. Each
 * node is a key, and links to the keys that have followed it. It is emptied when it is full, so
 * input whose keys are data cannot make it grow.
 */
final class KeyTree {
  private static final int MAX_BYTES = 1 << 20;
  private static final int BYTES_PER_KEY = 96;
  private static final int MAX_SIBLINGS = 32;

  /** Longer keys are left to Jackson, which enforces the limit on their length. */
  private static final int MAX_KEY_BYTES = 1 << 10;

  private Node root = new Node(null, "", new byte[0]);
  private long bytes;

  static final class Node {
    /** The key as it is written, with its closing quote. */
    final byte[] quoted;

    final long firstWord;
    final long firstWordMask;
    @Nullable Node firstNext;
    @Nullable Node sibling;

    /** At the start of an object: how many members the last such object had. */
    int usualSize;

    private final @Nullable Node previous;
    private final String name;
    private @Nullable Node inside;
    private @Nullable FieldNames names;
    private int nextCount;

    private Node(@Nullable Node previous, String name, byte[] quoted) {
      this.previous = previous;
      this.name = name;
      this.quoted = quoted;
      firstWord =
          ByteBuffer.wrap(Arrays.copyOf(quoted, Long.BYTES))
              .order(ByteOrder.LITTLE_ENDIAN)
              .getLong();
      firstWordMask = quoted.length >= Long.BYTES ? -1 : (1L << (quoted.length * Byte.SIZE)) - 1;
    }
  }

  /** The start of a record. */
  Node root() {
    if (bytes > MAX_BYTES) {
      root = new Node(null, "", new byte[0]);
      bytes = 0;
    }
    return root;
  }

  /** The start of the objects that are the value of this key, or are in its array. */
  Node inside(Node key) {
    if (key.inside == null) {
      key.inside = new Node(null, "", new byte[0]);
      bytes += BYTES_PER_KEY;
    }
    return key.inside;
  }

  /** Adds a key after {@code previous}. Returns null if there is no room for it. */
  @Nullable Node add(Node previous, String name, byte[] quoted) {
    if (previous.nextCount == MAX_SIBLINGS || quoted.length > MAX_KEY_BYTES || bytes > MAX_BYTES) {
      return null;
    }
    Node node = new Node(previous, name, quoted);
    node.sibling = previous.firstNext;
    previous.firstNext = node;
    previous.nextCount++;
    bytes += BYTES_PER_KEY + 3L * quoted.length;
    return node;
  }

  /** The names of an object that ends with this key, or null if one of them repeats. */
  @Nullable FieldNames namesUpTo(Node last) {
    if (last.names == null) {
      SequencedSet<String> names = new LinkedHashSet<>();
      for (Node key = last; key.previous != null; key = key.previous) {
        if (!names.add(key.name)) {
          return null;
        }
      }
      last.names = FieldNames.of(names.reversed());
      bytes += last.names.weight();
    }
    return last.names;
  }
}
