/**
 * What a sink implements. Workers encode rows through a {@link dev.weir.api.sink.BlockBuilder}; I/O
 * threads write the sealed blocks. {@link dev.weir.api.sink.SimpleSink} is the short way in.
 */
@NullMarked
package dev.weir.api.sink;

import org.jspecify.annotations.NullMarked;
