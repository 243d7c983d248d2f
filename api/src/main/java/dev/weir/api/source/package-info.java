/**
 * What a source implements. A {@link dev.weir.api.source.Source} connects once for a run, and gives
 * each worker thread a reader of its own.
 */
@NullMarked
package dev.weir.api.source;

import org.jspecify.annotations.NullMarked;
