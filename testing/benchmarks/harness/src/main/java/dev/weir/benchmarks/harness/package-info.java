/**
 * Runs each contender as a process of its own, and measures its CPU time or its latency. The main
 * thread drives and produces; a thread per request serves the endpoint that stands in for
 * ClickHouse.
 */
@NullMarked
package dev.weir.benchmarks.harness;

import org.jspecify.annotations.NullMarked;
