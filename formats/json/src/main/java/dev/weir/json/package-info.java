/**
 * JSON Lines, arrays of objects and single messages. Start at {@link dev.weir.json.Json}.
 *
 * <p>{@code JsonFramer} splits a stream into records. {@code JsonReader} tries {@code QuickParser}
 * on each, and falls back to Jackson. One thread uses each framer, reader and encoder.
 */
@NullMarked
package dev.weir.json;

import org.jspecify.annotations.NullMarked;
