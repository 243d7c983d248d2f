package dev.weir.api.format;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** How to read the payloads of one schema. Generated code is cached by this object's identity. */
public final class InputSchema<C> {
  /** The estimated size of a node, its functions and its generated code. */
  private static final int BYTES_PER_NODE = 400;

  /** Covers a note's text and the objects that were parsed from it. */
  private static final int BYTES_PER_NOTED_CHARACTER = 8;

  private final Read<C> root;
  private final long weight;
  private final Map<String, String> decodingNotes;

  /**
   * @param decodingNotes what replay needs to decode a payload without the source, such as the
   *     writer's schema. It is stored with error records.
   */
  public InputSchema(Read<C> root, Map<String, String> decodingNotes) {
    this.root = root;
    this.decodingNotes = Map.copyOf(decodingNotes);
    this.weight =
        weigh(root, Collections.newSetFromMap(new IdentityHashMap<>()))
            + BYTES_PER_NOTED_CHARACTER
                * decodingNotes.values().stream().mapToLong(String::length).sum();
  }

  public Read<C> root() {
    return root;
  }

  public Map<String, String> decodingNotes() {
    return decodingNotes;
  }

  /** The estimated memory of this schema and its decoder in bytes, for bounding caches. */
  public long weight() {
    return weight;
  }

  private static <C> long weigh(Read<C> node, Set<Read<C>> seen) {
    if (!seen.add(node)) {
      return 0;
    }
    List<Read<C>> parts =
        switch (node) {
          case Read.Converted<C>(var value, _) -> List.of(value);
          case Read.Union<C>(_, var branches) -> branches;
          case Read.Elements<C>(_, var element) -> List.of(element);
          case Read.Entries<C>(_, var key, var value) -> List.of(key, value);
          case Read.Fields<C>(var members) -> members.stream().map(Read.Member::read).toList();
          default -> List.of();
        };
    long bytes = BYTES_PER_NODE;
    for (Read<C> part : parts) {
      bytes += weigh(part, seen);
    }
    return bytes;
  }
}
