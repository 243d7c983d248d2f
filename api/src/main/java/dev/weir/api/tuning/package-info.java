/** How often a pipeline commits, and how it retries and recovers. Immutable. */
@NullMarked
package dev.weir.api.tuning;

import org.jspecify.annotations.NullMarked;
