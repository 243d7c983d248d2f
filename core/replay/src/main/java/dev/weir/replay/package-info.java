/**
 * A pipeline's stored error records: an index over the destination, queries, purging and replay.
 * {@link dev.weir.replay.StoredErrors} is the way in, and runs on its caller's thread. A replay is
 * a run of the engine, whose one worker reads the records and records what became of them.
 */
@NullMarked
package dev.weir.replay;

import org.jspecify.annotations.NullMarked;
