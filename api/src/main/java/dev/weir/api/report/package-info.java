/** What a run says about itself, as immutable values. */
@NullMarked
package dev.weir.api.report;

import org.jspecify.annotations.NullMarked;
