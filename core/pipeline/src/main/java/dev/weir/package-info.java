/** Builds and runs pipelines. Start at {@link dev.weir.Pipeline#named}. */
@NullMarked
package dev.weir;

import org.jspecify.annotations.NullMarked;
