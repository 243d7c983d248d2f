/**
 * Reads pipeline files: text into located {@link dev.weir.yaml.Node}s, nodes into settings records,
 * and those into a {@link dev.weir.Pipeline}. All of it runs on the caller's thread, before any
 * data moves. What is wrong is collected in {@link dev.weir.yaml.Problems}, never quoting a value.
 */
@NullMarked
package dev.weir.yaml;

import org.jspecify.annotations.NullMarked;
