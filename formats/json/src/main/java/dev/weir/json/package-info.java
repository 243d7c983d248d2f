/**
 * JSON Lines, arrays of objects and single messages. Start at {@link dev.weir.json.Json}.
 *
 * <p>{@code JsonFramer} splits a stream into records. {@code JsonReader} tries a quick parser on
 * each: {@code TapeParser} in a fused pipeline, and otherwise {@code RowParser}. Jackson parses
 * what they give up on, and finds every error. One thread uses each framer, reader and encoder.
 */
@NullMarked
package dev.weir.json;

import org.jspecify.annotations.NullMarked;
