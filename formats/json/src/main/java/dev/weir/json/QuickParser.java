package dev.weir.json;

import static dev.weir.json.QuickStrings.LONGS;

import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Parses the usual JSON object straight from its bytes, guessing each key from the objects before
 * it. It reports no errors: it gives up on invalid or unusual input, which Jackson then parses.
 */
final class QuickParser {
  private static final Object GIVE_UP = new Object();

  private final KeyTree keys = new KeyTree();
  private final QuickStrings strings = new QuickStrings();
  private final QuickNumbers numbers = new QuickNumbers();
  private final int maxDepth;
  private byte[] bytes = {};
  private int at;
  private int limit;

  QuickParser(int maxDepth) {
    this.maxDepth = maxDepth;
  }

  /** The object that fills the buffer, or null if Jackson must parse it. */
  @Nullable Row parse(ByteBuffer payload) {
    bytes = payload.array();
    at = payload.arrayOffset() + payload.position();
    limit = payload.arrayOffset() + payload.limit();
    Object value = nextNonSpace() == '{' ? object(keys.root(), 1) : GIVE_UP;
    return value instanceof Row row && nextNonSpace() < 0 ? row : null;
  }

  /** The next byte that is not white space, or -1 at the end. */
  private int nextNonSpace() {
    while (at < limit) {
      int next = bytes[at++] & 0xFF;
      if (next > ' ' || (next != ' ' && next != '\n' && next != '\r' && next != '\t')) {
        return next;
      }
    }
    return -1;
  }

  private @Nullable Object value(int next, KeyTree.Node key, int depth) {
    return switch (next) {
      case '"' -> string();
      case '{' -> depth < maxDepth ? object(keys.inside(key), depth + 1) : GIVE_UP;
      case '[' -> depth < maxDepth ? array(key, depth + 1) : GIVE_UP;
      case 't' -> literal("rue", true);
      case 'f' -> literal("alse", false);
      case 'n' -> literal("ull", null);
      default -> next < 0 ? GIVE_UP : number();
    };
  }

  @SuppressWarnings("ReferenceEquality") // GIVE_UP is a marker.
  private Object object(KeyTree.Node start, int depth) {
    @Nullable Object[] values = new Object[start.usualSize];
    KeyTree.Node key = start;
    int size = 0;
    int next = nextNonSpace();
    while (next != '}' || size > 0) {
      key = next == '"' ? key(key) : null;
      Object value =
          key != null && nextNonSpace() == ':' ? value(nextNonSpace(), key, depth) : GIVE_UP;
      if (key == null || value == GIVE_UP) {
        return GIVE_UP;
      }
      if (size == values.length) {
        values = Arrays.copyOf(values, 2 * size + 1);
      }
      values[size++] = value;
      next = nextNonSpace();
      if (next == '}') {
        break;
      }
      next = next == ',' ? nextNonSpace() : -1;
    }
    start.usualSize = size;
    FieldNames names = keys.namesUpTo(key);
    return names == null
        ? GIVE_UP
        : Row.wrap(names, size == values.length ? values : Arrays.copyOf(values, size));
  }

  private KeyTree.@Nullable Node key(KeyTree.Node previous) {
    for (KeyTree.Node guess = previous.firstNext; guess != null; guess = guess.sibling) {
      if (isAhead(guess)) {
        at += guess.quoted.length;
        return guess;
      }
    }
    int start = at;
    return string() instanceof String name
        ? keys.add(previous, name, Arrays.copyOfRange(bytes, start, at))
        : null;
  }

  private boolean isAhead(KeyTree.Node key) {
    int length = key.quoted.length;
    if (limit - at < Math.max(length, Long.BYTES)) {
      return limit - at >= length && Arrays.equals(bytes, at, at + length, key.quoted, 0, length);
    }
    long differences = ((long) LONGS.get(bytes, at) ^ key.firstWord) & key.firstWordMask;
    // From the end, so that only the last word to be compared overlaps the first.
    for (int i = length - Long.BYTES; i > 0 && differences == 0; i -= Long.BYTES) {
      differences = (long) LONGS.get(bytes, at + i) ^ (long) LONGS.get(key.quoted, i);
    }
    return differences == 0;
  }

  @SuppressWarnings("ReferenceEquality") // GIVE_UP is a marker.
  private Object array(KeyTree.Node key, int depth) {
    int next = nextNonSpace();
    if (next == ']') {
      return Collections.emptyList();
    }
    List<@Nullable Object> elements = new ArrayList<>(4);
    while (true) {
      Object element = value(next, key, depth);
      next = nextNonSpace();
      if (element == GIVE_UP || (next != ',' && next != ']')) {
        return GIVE_UP;
      }
      elements.add(element);
      if (next == ']') {
        return Collections.unmodifiableList(elements);
      }
      next = nextNonSpace();
    }
  }

  private @Nullable Object literal(String rest, @Nullable Object value) {
    for (int i = 0; i < rest.length(); i++) {
      if (at == limit || bytes[at++] != rest.charAt(i)) {
        return GIVE_UP;
      }
    }
    return value;
  }

  private Object number() {
    Number number = numbers.read(bytes, at - 1, limit);
    at = numbers.end();
    return number == null ? GIVE_UP : number;
  }

  private Object string() {
    String string = strings.read(bytes, at, limit);
    if (string == null) {
      return GIVE_UP;
    }
    at = strings.end();
    return string;
  }
}
