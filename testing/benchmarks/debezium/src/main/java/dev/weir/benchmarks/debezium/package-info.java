/** Debezium's side of {@code scripts/benchmark changes}. The engine runs it on its own threads. */
@NullMarked
package dev.weir.benchmarks.debezium;

import org.jspecify.annotations.NullMarked;
