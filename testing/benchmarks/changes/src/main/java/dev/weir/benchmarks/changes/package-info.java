/**
 * Times a PostgreSQL snapshot and a stream of changes. {@code ChangesBenchmark} runs each contender
 * in a JVM of its own, where it fills an {@code Arrivals}.
 */
@NullMarked
package dev.weir.benchmarks.changes;

import org.jspecify.annotations.NullMarked;
