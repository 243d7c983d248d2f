package dev.weir.api.format;

import java.util.Map;

/** How to read the payloads of one schema. Generated code is cached by this object's identity. */
public final class InputSchema<C> {
  private final Read<C> root;
  private final Map<String, String> decodingNotes;

  /**
   * @param decodingNotes what it takes to decode a payload again without the source, such as the
   *     writer's schema. It is stored with error records.
   */
  public InputSchema(Read<C> root, Map<String, String> decodingNotes) {
    this.root = root;
    this.decodingNotes = Map.copyOf(decodingNotes);
  }

  public Read<C> root() {
    return root;
  }

  public Map<String, String> decodingNotes() {
    return decodingNotes;
  }
}
