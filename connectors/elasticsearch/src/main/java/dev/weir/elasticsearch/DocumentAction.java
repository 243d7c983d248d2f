package dev.weir.elasticsearch;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a row does, and to which document.
 *
 * @param id null if it is to come from the batch's token
 */
record Target(Operation operation, String index, @Nullable String id) {
  /** The bulk API's actions. */
  enum Operation {
    CREATE,
    INDEX,
    DELETE;

    final String key = name().toLowerCase(Locale.ROOT);
  }

  /** Equal for the rows of one document, whatever they do to it. */
  Target document() {
    return new Target(Operation.INDEX, index, id);
  }
}
