/** What one more stage costs, by JMH. */
@NullMarked
package dev.weir.benchmarks.stages;

import org.jspecify.annotations.NullMarked;
