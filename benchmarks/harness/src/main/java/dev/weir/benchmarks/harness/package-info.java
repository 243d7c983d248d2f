/**
 * Runs each contender as a process of its own and measures its CPU time. The main thread drives; a
 * thread per request serves the endpoint that stands in for ClickHouse.
 */
@NullMarked
package dev.weir.benchmarks.harness;

import org.jspecify.annotations.NullMarked;
