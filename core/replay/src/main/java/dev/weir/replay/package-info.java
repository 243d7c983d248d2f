/**
 * The API for a pipeline's stored error records: queries, purging and replay. Start at {@link
 * dev.weir.replay.StoredErrors}.
 */
@NullMarked
package dev.weir.replay;

import org.jspecify.annotations.NullMarked;
