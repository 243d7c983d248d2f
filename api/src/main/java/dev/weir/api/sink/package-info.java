/**
 * What a sink implements. Workers encode rows through a {@link dev.weir.api.sink.BlockBuilder}; I/O
 * threads write the sealed blocks. {@link dev.weir.api.sink.RowSink} and {@link
 * dev.weir.api.sink.encoded.ByteSink} are the short forms, which most sinks need.
 */
@NullMarked
package dev.weir.api.sink;

import org.jspecify.annotations.NullMarked;
