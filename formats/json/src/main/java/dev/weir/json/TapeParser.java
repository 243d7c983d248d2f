package dev.weir.json;

import static dev.weir.api.format.TapeLayout.MEMBER_KEY;
import static dev.weir.api.format.TapeLayout.MEMBER_VALUE;
import static dev.weir.api.format.TapeLayout.MEMBER_WORDS;
import static dev.weir.json.QuickSyntax.byteAt;
import static dev.weir.json.QuickSyntax.firstItem;
import static dev.weir.json.QuickSyntax.literal;
import static dev.weir.json.QuickSyntax.nextItem;
import static dev.weir.json.QuickSyntax.require;
import static dev.weir.json.QuickSyntax.skipSpace;

import dev.weir.api.format.Tape;
import dev.weir.api.format.TapeLayout;
import dev.weir.json.KeyTree.Node;
import java.nio.ByteBuffer;

/** The quick parser that puts records on a tape, under the rules of {@link QuickSyntax}. */
final class TapeParser {
  private final QuickStrings strings = new QuickStrings();
  private final QuickNumbers numbers = new QuickNumbers();
  private final ValueSkipper skipper = new ValueSkipper();
  private final Tape tape;
  private final TapeLayout root;
  private final KeyTree keys;
  private final RowParser plain;

  TapeParser(Tape tape, TapeLayout root) {
    this.tape = tape;
    this.root = root;
    this.keys = new KeyTree(root);
    this.plain = new RowParser(keys);
  }

  /** Reads the object that fills the buffer into the frame at 0. */
  @SuppressWarnings("ByteBufferBackingArray") // QuickSyntax adds the offset.
  void parse(ByteBuffer record, int maxDepth) {
    clearTags(0, root.frameWords());
    int start = QuickSyntax.startOf(record);
    tape.put(0, Tape.STRUCT, 0);
    int end =
        root.membersOffset() == 0
            ? members(record.array(), start, keys.root(), 0, maxDepth - 1)
            : listMembers(record.array(), start, keys.root(), root.membersOffset(), maxDepth - 1);
    QuickSyntax.requireEnd(record, end);
  }

  private void clearTags(int from, int to) {
    long[] words = tape.words();
    for (int i = from; i < to; i += 2) {
      words[i] = Tape.ABSENT;
    }
  }

  /** Reads a value that may have this many levels of objects and arrays. */
  private int value(byte[] bytes, int at, Node node, int frame, int levels) {
    TapeLayout layout = node.layout;
    return layout == null || opens(bytes, at)
        ? other(bytes, at, node, frame, levels)
        : scalar(bytes, at, frame + layout.offset());
  }

  private static boolean opens(byte[] bytes, int at) {
    return byteAt(bytes, at) == '{' || byteAt(bytes, at) == '[';
  }

  private int scalar(byte[] bytes, int at, int position) {
    int first = byteAt(bytes, at);
    if (first == '"') {
      return strings.put(bytes, at, tape, position);
    }
    if (first <= '9') {
      return numbers.put(bytes, at, tape, position);
    }
    tape.put(position, first == 'n' ? Tape.NULL : Tape.BOOL, first == 't' ? 1 : 0);
    return literal(bytes, at);
  }

  private int other(byte[] bytes, int at, Node node, int frame, int levels) {
    TapeLayout layout = node.layout;
    if (layout == null) {
      return skipper.skip(bytes, at, levels);
    }
    require(levels > 0);
    int position = frame + layout.offset();
    if (bytes[at] == '{' && layout.fields() != null) {
      tape.put(position, Tape.STRUCT, 0);
      return members(bytes, at, node, frame, levels - 1);
    }
    if (bytes[at] == '[' && layout.element() != null) {
      int frameWords = layout.element().frameWords();
      return elements(bytes, at, keys.elementOf(node), position, frameWords, levels - 1);
    }
    tape.putObject(position, plain.value(bytes, at, node, levels));
    return plain.end();
  }

  private int members(byte[] bytes, int opening, Node object, int frame, int levels) {
    object.beginObject();
    Node key = null;
    int at = firstItem(bytes, opening, '}');
    while (at >= 0) {
      key = keys.read(bytes, at, object, key);
      at = nextItem(bytes, value(bytes, skipSpace(bytes, keys.end()), key, frame, levels), '}');
    }
    return ~at;
  }

  private int elements(
      byte[] bytes, int opening, Node element, int position, int frameWords, int levels) {
    int frame = tape.putList(position);
    int at = firstItem(bytes, opening, ']');
    while (at >= 0) {
      frame = tape.addElement(frame, frameWords);
      clearTags(frame + 1, frame + frameWords);
      at = nextItem(bytes, value(bytes, at, element, frame, levels), ']');
    }
    return ~at;
  }

  // Members that are listed, as TapeLayout.membersOffset describes

  private int listMembers(byte[] bytes, int opening, Node object, int position, int levels) {
    object.beginObject();
    tape.put(position, Tape.STRUCT, 0);
    int member = position + 1;
    Node key = null;
    int at = firstItem(bytes, opening, '}');
    while (at >= 0) {
      key = keys.read(bytes, at, object, key);
      member = tape.addElement(member, MEMBER_WORDS);
      at = nextItem(bytes, member(bytes, skipSpace(bytes, keys.end()), key, member, levels), '}');
    }
    return ~at;
  }

  private int member(byte[] bytes, int at, Node key, int member, int levels) {
    if (key.layout != null) {
      tape.put(member + MEMBER_KEY, Tape.LONG, key.layout.offset());
      return value(bytes, at, key, 0, levels);
    }
    tape.put(member + MEMBER_KEY, Tape.TEXT, tape.copy(key.utf8, 0, key.utf8.length));
    return memberValue(bytes, at, key, member + MEMBER_VALUE, levels);
  }

  private int memberValue(byte[] bytes, int start, Node node, int position, int levels) {
    if (!opens(bytes, start)) {
      return scalar(bytes, start, position);
    }
    require(levels > 0);
    if (bytes[start] == '{') {
      return listMembers(bytes, start, node, position, levels - 1);
    }
    Node element = keys.elementOf(node);
    int member = tape.putList(position);
    int at = firstItem(bytes, start, ']');
    while (at >= 0) {
      member = tape.addElement(member, MEMBER_WORDS);
      at = nextItem(bytes, memberValue(bytes, at, element, member + MEMBER_VALUE, levels - 1), ']');
    }
    return ~at;
  }
}
