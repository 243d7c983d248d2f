/** Prometheus series, and the totals of the exit report. Thread-safe, and updated per batch. */
@NullMarked
package dev.weir.engine.metrics;

import org.jspecify.annotations.NullMarked;
