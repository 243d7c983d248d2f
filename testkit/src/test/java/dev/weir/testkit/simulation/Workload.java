package dev.weir.testkit.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The input of one simulation, and what must become of it. A payload is a word with a letter for
 * each of its children, which says what happens to that child.
 */
record Workload(List<List<String>> lanes) {
  /** In every failure's private fields. It must never show in public output. */
  static final String SECRET = "hunter2";

  static final String UNDECODABLE = "?";

  static final char GOOD = 'g';
  static final char FILTERED = 'f';
  static final char SKIPPED = 's';
  static final char INVALID = 'i';
  static final char TOO_BIG = 'b';
  static final char REJECTED = 'r';

  private static final String FATES = "ggggggggggggfsibr";

  /** A decoded payload. */
  record Parent(String fates) {}

  /** A row. Its {@code amount} goes into a column of 8 bits. */
  record Child(String id, String fate, int amount) {}

  static Workload random(RandomGenerator random) {
    List<List<String>> lanes = new ArrayList<>();
    for (int lane = random.nextInt(1, 5); lane > 0; lane--) {
      lanes.add(Stream.generate(() -> payload(random)).limit(random.nextInt(120)).toList());
    }
    return new Workload(lanes);
  }

  static String id(Object lane, long offset, int child) {
    return lane + "/" + offset + "/" + child;
  }

  /** The stage whose error record a child must be, or null if it must not be one. */
  static String failingStage(char fate) {
    return switch (fate) {
      case INVALID -> "validate";
      case TOO_BIG, REJECTED -> "sink";
      default -> null;
    };
  }

  /** The children's fates; none for a tombstone or an undecodable payload. */
  String fates(int lane, int offset) {
    String payload = lanes.get(lane).get(offset);
    return payload == null || payload.equals(UNDECODABLE) ? "" : payload;
  }

  private static String payload(RandomGenerator random) {
    return switch (random.nextInt(25)) {
      case 0 -> null;
      case 1 -> UNDECODABLE;
      default ->
          random
              .ints(random.nextInt(5), 0, FATES.length())
              .mapToObj(index -> FATES.substring(index, index + 1))
              .collect(Collectors.joining());
    };
  }
}
