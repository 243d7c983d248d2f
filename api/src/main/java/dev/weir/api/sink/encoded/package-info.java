/**
 * What all sinks of bytes share: workers encode rows with a {@link dev.weir.api.format.RowFormat},
 * and I/O threads read the sealed blocks.
 */
@NullMarked
package dev.weir.api.sink.encoded;

import org.jspecify.annotations.NullMarked;
