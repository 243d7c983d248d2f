package dev.weir.json;

import static dev.weir.json.QuickSyntax.byteAt;
import static dev.weir.json.QuickSyntax.firstItem;
import static dev.weir.json.QuickSyntax.literal;
import static dev.weir.json.QuickSyntax.nextItem;
import static dev.weir.json.QuickSyntax.require;
import static dev.weir.json.QuickSyntax.skipSpace;

import dev.weir.api.format.Tape;
import dev.weir.api.type.Row;
import dev.weir.json.KeyTree.Node;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The quick parser that builds plain values, under the rules of {@link QuickSyntax}. */
final class RowParser {
  private final QuickStrings strings = new QuickStrings();
  private final QuickNumbers numbers = new QuickNumbers();
  private final KeyTree keys;
  private int end;

  RowParser(KeyTree keys) {
    this.keys = keys;
  }

  /** The object that fills the buffer, or null if Jackson must parse it. */
  @SuppressWarnings("ByteBufferBackingArray") // QuickSyntax adds the offset.
  @Nullable Row parse(ByteBuffer record, int maxDepth) {
    try {
      Row row = object(record.array(), QuickSyntax.startOf(record), keys.root(), maxDepth);
      QuickSyntax.requireEnd(record, end);
      return row;
    } catch (Tape.Fallback _) {
      return null;
    }
  }

  /** The position after the last value. */
  int end() {
    return end;
  }

  /** Reads a value that may have this many levels of objects and arrays. */
  @Nullable Object value(byte[] bytes, int at, Node node, int levels) {
    int first = byteAt(bytes, at);
    return switch (first) {
      case '"' -> {
        end = strings.scan(bytes, at);
        yield strings.string(bytes);
      }
      case '{' -> object(bytes, at, node, levels);
      case '[' -> array(bytes, at, node, levels);
      case 't', 'f', 'n' -> {
        end = literal(bytes, at);
        yield first == 'n' ? null : Boolean.valueOf(first == 't');
      }
      default -> {
        end = numbers.scan(bytes, at);
        yield numbers.value(bytes, at, end);
      }
    };
  }

  private Row object(byte[] bytes, int opening, Node node, int levels) {
    require(levels > 0);
    node.beginObject();
    @Nullable Object[] values = new Object[node.usualSize()];
    int size = 0;
    Node key = null;
    int at = firstItem(bytes, opening, '}');
    for (; at >= 0; at = nextItem(bytes, end, '}')) {
      key = keys.read(bytes, at, node, key);
      if (size == values.length) {
        values = Arrays.copyOf(values, 2 * size + 1);
      }
      values[size++] = value(bytes, skipSpace(bytes, keys.end()), key, levels - 1);
    }
    end = ~at;
    return Row.wrap(
        keys.namesOf(node, size), size == values.length ? values : Arrays.copyOf(values, size));
  }

  private List<@Nullable Object> array(byte[] bytes, int opening, Node node, int levels) {
    require(levels > 0);
    Node element = keys.elementOf(node);
    List<@Nullable Object> elements = new ArrayList<>(4);
    int at = firstItem(bytes, opening, ']');
    for (; at >= 0; at = nextItem(bytes, end, ']')) {
      elements.add(value(bytes, at, element, levels - 1));
    }
    end = ~at;
    return elements.isEmpty() ? Collections.emptyList() : Collections.unmodifiableList(elements);
  }
}
