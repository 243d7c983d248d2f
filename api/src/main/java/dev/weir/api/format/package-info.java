/**
 * What a format implements. A format describes a schema as a tree of {@link
 * dev.weir.api.format.Read} nodes whose leaves are its own plain methods; the engine generates the
 * glue that calls them and builds records. Each worker thread opens the format for itself.
 *
 * <p>{@link dev.weir.api.format.Spellings} parses text as numbers and times, for formats and steps
 * alike.
 */
@NullMarked
package dev.weir.api.format;

import org.jspecify.annotations.NullMarked;
