/** What a pipeline is and how it is tuned, as immutable values. */
@NullMarked
package dev.weir.engine.plan;

import org.jspecify.annotations.NullMarked;
