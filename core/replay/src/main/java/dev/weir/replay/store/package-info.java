/**
 * Reads, indexes and appends to the error destination. Not API.
 *
 * <p>The destination is an append-only log of error records. A second log of resolutions says which
 * of them have been delivered or purged. {@link dev.weir.replay.store.ErrorLog} reads both into an
 * index, on its caller's thread.
 */
@NullMarked
package dev.weir.replay.store;

import org.jspecify.annotations.NullMarked;
