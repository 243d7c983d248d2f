/** What a run says about itself, as immutable values. */
@NullMarked
package dev.weir.engine.report;

import org.jspecify.annotations.NullMarked;
