/**
 * Decides which offsets may be committed. Each polled batch gets a {@link
 * dev.weir.engine.checkpoint.Ticket}, and the {@link dev.weir.engine.checkpoint.Ledger} moves a
 * lane's offset over the released tickets at its front. The error limit is applied here too, since
 * it stops that offset. Everything in this package belongs to one worker thread.
 */
@NullMarked
package dev.weir.engine.checkpoint;

import org.jspecify.annotations.NullMarked;
