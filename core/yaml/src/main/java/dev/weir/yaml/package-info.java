/**
 * Reads pipeline files: text into located {@link dev.weir.yaml.Node}s, nodes into settings records,
 * and those into a {@link dev.weir.Pipeline}. All of it runs on the caller's thread, before any
 * data moves. {@link dev.weir.yaml.Problems} collects the mistakes, and no message quotes a value.
 */
@NullMarked
package dev.weir.yaml;

import org.jspecify.annotations.NullMarked;
