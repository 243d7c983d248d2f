package dev.weir.json;

import static dev.weir.json.QuickSyntax.byteAt;
import static dev.weir.json.QuickSyntax.firstItem;
import static dev.weir.json.QuickSyntax.literal;
import static dev.weir.json.QuickSyntax.nextItem;
import static dev.weir.json.QuickSyntax.require;
import static dev.weir.json.QuickSyntax.skipSpace;

/**
 * Validates values that nothing reads, under the rules of {@link QuickSyntax}. It remembers no key
 * past its value, so keys that are data cost no more than others.
 */
final class ValueSkipper {
  private static final int MAX_SLOTS = 1 << 17;

  private final QuickStrings strings = new QuickStrings();
  private final QuickNumbers numbers = new QuickNumbers();

  /**
   * The hashes of the value's keys, seeded by their object's number. Equal ones count as a repeated
   * key, since Jackson then decides.
   */
  private long[] hashes = new long[256];

  /** The number of each hash's object. A slot is free if that is below {@link #firstObject}. */
  private long[] owners = new long[hashes.length];

  private long firstObject;
  private long objects;
  private int keyCount;

  /** Skips a value that may have this many levels of objects and arrays. */
  int skip(byte[] bytes, int at, int levels) {
    firstObject = objects + 1;
    keyCount = 0;
    return value(bytes, at, levels);
  }

  private int value(byte[] bytes, int at, int levels) {
    return switch (byteAt(bytes, at)) {
      case '"' -> {
        int end = strings.scan(bytes, at);
        strings.validate(bytes);
        yield end;
      }
      case '{' -> object(bytes, at, levels);
      case '[' -> array(bytes, at, levels);
      case 't', 'f', 'n' -> literal(bytes, at);
      default -> numbers.scan(bytes, at);
    };
  }

  private int object(byte[] bytes, int opening, int levels) {
    require(levels > 0);
    long object = ++objects;
    int at = firstItem(bytes, opening, '}');
    while (at >= 0) {
      int afterKey = strings.scanKey(bytes, at);
      if (2 * ++keyCount > hashes.length) {
        grow();
      }
      add(strings.hash(bytes, object), object);
      at = nextItem(bytes, value(bytes, skipSpace(bytes, afterKey), levels - 1), '}');
    }
    return ~at;
  }

  private int array(byte[] bytes, int opening, int levels) {
    require(levels > 0);
    int at = firstItem(bytes, opening, ']');
    while (at >= 0) {
      at = nextItem(bytes, value(bytes, at, levels - 1), ']');
    }
    return ~at;
  }

  private void add(long hash, long object) {
    for (int probe = 0; ; probe++) {
      int slot = ((int) (hash >>> 44) + probe) & (hashes.length - 1);
      if (owners[slot] < firstObject) {
        hashes[slot] = hash;
        owners[slot] = object;
        return;
      }
      require((hashes[slot] != hash || owners[slot] != object) && probe < KeyTree.MAX_PROBES);
    }
  }

  private void grow() {
    require(hashes.length < MAX_SLOTS);
    long[] earlierHashes = hashes;
    long[] earlierOwners = owners;
    hashes = new long[2 * hashes.length];
    owners = new long[hashes.length];
    for (int slot = 0; slot < earlierHashes.length; slot++) {
      if (earlierOwners[slot] >= firstObject) {
        add(earlierHashes[slot], earlierOwners[slot]);
      }
    }
  }
}
