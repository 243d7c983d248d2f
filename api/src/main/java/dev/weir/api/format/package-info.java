/**
 * What a format implements. A format describes a schema as a tree of {@link
 * dev.weir.api.format.Read} nodes whose leaves are its own plain methods; the engine generates the
 * glue that calls them and builds records. Each worker thread opens the format for itself.
 */
@NullMarked
package dev.weir.api.format;

import org.jspecify.annotations.NullMarked;
