package dev.weir.json;

import static dev.weir.json.QuickSyntax.firstBytes;
import static dev.weir.json.QuickSyntax.require;
import static dev.weir.json.QuickSyntax.wordAt;

import dev.weir.api.format.TapeLayout;
import dev.weir.api.type.FieldNames;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads the keys of the quick parsers, under the rules of {@link QuickSyntax}. It has a node for
 * each path seen so far. It guesses that a key is followed by the same one as last time, and
 * otherwise looks the key up by its hash. It is emptied when it is full, so input whose keys are
 * data cannot make it grow.
 */
final class KeyTree {
  private static final int MAX_BYTES = 1 << 20;
  private static final int BYTES_PER_NODE = 200;

  /** Only keys that were chosen to collide need more. */
  static final int MAX_PROBES = 128;

  private static final byte[] NO_BYTES = {};
  private static final @Nullable Node[] NO_MEMBERS = new Node[1];

  private final QuickStrings strings = new QuickStrings();
  private final @Nullable TapeLayout layout;
  private Node root;
  private long weight;
  private int end;

  /** The values at one path. */
  static final class Node {
    /** Null if the value has no place of its own on a tape. */
    final @Nullable TapeLayout layout;

    final byte[] utf8;
    private final String name;
    private final long hash;

    /** The key as it was first written, from its opening quote to its colon. */
    private final byte[] written;

    private final int length;
    private final long firstWord;
    private final long firstMask;
    private final long secondWord;
    private final long secondMask;

    /** The key that last followed this one. */
    private @Nullable Node next;

    /** The parent's {@link #objects} when this key last occurred. */
    private long seenIn;

    /** How many objects there have been at this path. */
    private long objects;

    private @Nullable Node first;
    private @Nullable Node[] members = NO_MEMBERS;
    private int memberCount;
    private @Nullable Node element;

    /** The names of the last object, unless a guess has failed since. */
    private @Nullable FieldNames names;

    private int usualSize;

    private Node(@Nullable TapeLayout layout) {
      this(layout, "", NO_BYTES, 0, NO_BYTES);
    }

    private Node(@Nullable TapeLayout layout, String name, byte[] utf8, long hash, byte[] written) {
      this.layout = layout;
      this.name = name;
      this.utf8 = utf8;
      this.hash = hash;
      this.written = written;
      length = written.length;
      firstWord = wordAt(written, 0);
      firstMask = firstBytes(length);
      secondWord = wordAt(written, Long.BYTES);
      secondMask = firstBytes(length - Long.BYTES);
    }

    void beginObject() {
      objects++;
    }

    /** How many members the last object had whose names were asked for. */
    int usualSize() {
      return usualSize;
    }

    private boolean isAt(byte[] bytes, int at) {
      long differences =
          ((wordAt(bytes, at) & firstMask) ^ firstWord)
              | ((wordAt(bytes, at + Long.BYTES) & secondMask) ^ secondWord);
      return differences == 0 && (length <= 2 * Long.BYTES || isRestAt(bytes, at));
    }

    /** Compares from the end, so that the last word to be compared may overlap the second. */
    private boolean isRestAt(byte[] bytes, int at) {
      for (int i = length - Long.BYTES; i > Long.BYTES; i -= Long.BYTES) {
        if (wordAt(bytes, at + i) != wordAt(written, i)) {
          return false;
        }
      }
      return true;
    }

    private void add(Node member) {
      if (2 * ++memberCount > members.length) {
        @Nullable Node[] earlier = members;
        members = new Node[4 * earlier.length];
        for (Node each : earlier) {
          if (each != null) {
            insert(each);
          }
        }
      }
      insert(member);
    }

    private void insert(Node member) {
      int probe = 0;
      while (members[slotOf(member.hash, probe)] != null) {
        probe++;
      }
      members[slotOf(member.hash, probe)] = member;
    }

    private int slotOf(long keyHash, int probe) {
      return ((int) (keyHash >>> 44) + probe) & (members.length - 1);
    }
  }

  /** Gives objects with the same keys the same names. */
  private final Map<List<String>, FieldNames> knownNames = new HashMap<>();

  KeyTree(@Nullable TapeLayout layout) {
    this.layout = layout;
    this.root = new Node(layout);
  }

  /** The node of the record. Called before each record. */
  Node root() {
    if (weight > MAX_BYTES) {
      root = new Node(layout);
      knownNames.clear();
      weight = 0;
    }
    return root;
  }

  /** The node of the elements of the arrays at a path. */
  Node elementOf(Node array) {
    if (array.element == null) {
      charge(BYTES_PER_NODE);
      array.element = new Node(array.layout == null ? null : array.layout.element());
    }
    return array.element;
  }

  /** Reads the key after {@code previous}, or else the first, of an object that has been begun. */
  Node read(byte[] bytes, int at, Node object, @Nullable Node previous) {
    Node key = previous == null ? object.first : previous.next;
    if (key != null && key.isAt(bytes, at)) {
      end = at + key.length;
    } else {
      key = correctGuess(bytes, at, object, previous);
    }
    require(key.seenIn != object.objects);
    key.seenIn = object.objects;
    return key;
  }

  /** The position after the colon of the last key. */
  int end() {
    return end;
  }

  private Node correctGuess(byte[] bytes, int at, Node object, @Nullable Node previous) {
    Node key = find(bytes, at, object);
    if (previous == null) {
      object.first = key;
    } else {
      previous.next = key;
    }
    object.names = null;
    return key;
  }

  private Node find(byte[] bytes, int at, Node object) {
    end = strings.scanKey(bytes, at);
    long hash = strings.hash(bytes, 0);
    for (int probe = 0; ; probe++) {
      Node key = object.members[object.slotOf(hash, probe)];
      if (key == null) {
        return add(bytes, at, object, hash);
      }
      if (key.hash == hash && strings.isEqualTo(bytes, key.utf8)) {
        return key;
      }
      require(probe < MAX_PROBES);
    }
  }

  private Node add(byte[] bytes, int at, Node object, long hash) {
    charge(BYTES_PER_NODE + 3L * (end - at));
    String name = strings.string(bytes);
    byte[] written = Arrays.copyOfRange(bytes, at, end);
    Node key = new Node(layoutOf(name, object.layout), name, strings.utf8(bytes), hash, written);
    object.add(key);
    return key;
  }

  private static @Nullable TapeLayout layoutOf(String name, @Nullable TapeLayout struct) {
    if (struct == null || struct.fields() == null) {
      return null;
    }
    TapeLayout field = struct.fields().get(name);
    require(field != null || struct.skips().test(name));
    return field;
  }

  /** The names of the object that has just been read, which had this many members. */
  FieldNames namesOf(Node object, int size) {
    if (object.names == null || size != object.usualSize) {
      String[] names = new String[size];
      Node key = object.first;
      for (int i = 0; i < size && key != null; i++, key = key.next) {
        names[i] = key.name;
      }
      object.names = intern(Arrays.asList(names));
      object.usualSize = size;
    }
    return object.names;
  }

  private FieldNames intern(List<String> keys) {
    FieldNames names = knownNames.get(keys);
    if (names == null) {
      names = FieldNames.of(keys);
      charge(names.weight());
      knownNames.put(keys, names);
    }
    return names;
  }

  /** One record may overfill the tree, but not without limit. */
  private void charge(long bytes) {
    weight += bytes;
    require(weight <= 4L * MAX_BYTES);
  }
}
