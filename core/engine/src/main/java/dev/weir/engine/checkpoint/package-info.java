/**
 * Which positions may be committed. Everything here belongs to one worker thread, which is told of
 * deliveries through its mailbox.
 */
@NullMarked
package dev.weir.engine.checkpoint;

import org.jspecify.annotations.NullMarked;
