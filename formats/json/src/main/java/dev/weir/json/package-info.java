/**
 * JSON Lines, and single JSON messages. {@link dev.weir.json.Json} is the way in. Each framer,
 * reader and encoder belongs to the worker thread that made it.
 */
@NullMarked
package dev.weir.json;

import org.jspecify.annotations.NullMarked;
