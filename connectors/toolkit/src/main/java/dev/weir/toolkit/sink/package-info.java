/** Parts that several sinks share. */
@NullMarked
package dev.weir.toolkit.sink;

import org.jspecify.annotations.NullMarked;
