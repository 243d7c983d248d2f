/** The Weir contender: pipelines as a user would write them, run by the engine's own threads. */
@NullMarked
package dev.weir.benchmarks.weir;

import org.jspecify.annotations.NullMarked;
