/**
 * Times each source, format, step and sink on several shapes of record. {@link
 * dev.weir.benchmarks.matrix.Part} is the table of what is timed. The main thread prepares and
 * checks each run, and {@link dev.weir.benchmarks.matrix.TimedJvm} makes it in a JVM of its own.
 */
@NullMarked
package dev.weir.benchmarks.matrix;

import org.jspecify.annotations.NullMarked;
