/**
 * Real servers for tests, examples and benchmarks: installed into a cache on first use, run as
 * child processes on free ports of 127.0.0.1, and gone when this JVM ends, however it ends.
 *
 * <p>Everything runs on the caller's thread and blocks until it is done. A server that cannot be
 * installed or started throws {@link java.lang.IllegalStateException} with its output.
 */
@NullMarked
package dev.weir.testservers;

import org.jspecify.annotations.NullMarked;
