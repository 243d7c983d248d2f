package dev.weir.elasticsearch;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The bulk action of one row: what it does, and to which document.
 *
 * @param id null if the id is made from the batch's token
 */
record DocumentAction(Operation operation, String index, @Nullable String id) {
  /** The bulk API's actions. */
  enum Operation {
    CREATE,
    INDEX,
    DELETE;

    final String key = name().toLowerCase(Locale.ROOT);
  }

  /** Equal for the rows of one document, whatever they do to it. */
  DocumentAction document() {
    return new DocumentAction(Operation.INDEX, index, id);
  }
}
