/**
 * Times connectors beside hand-written loops. Each connector has one {@link
 * dev.weir.benchmarks.connectors.Cases} file, and the main thread runs its contenders in turn.
 */
@NullMarked
package dev.weir.benchmarks.connectors;

import org.jspecify.annotations.NullMarked;
