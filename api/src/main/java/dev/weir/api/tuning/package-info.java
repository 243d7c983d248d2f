/**
 * How often a pipeline commits, how it retries and recovers, and how it treats errors. Immutable.
 */
@NullMarked
package dev.weir.api.tuning;

import org.jspecify.annotations.NullMarked;
