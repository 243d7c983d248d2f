/**
 * Time and threads. Each piece of the engine's state belongs to one {@link
 * dev.weir.engine.schedule.Agent}, which others reach through its mailbox, so that a simulation can
 * run the same code on one thread and a fake clock.
 */
@NullMarked
package dev.weir.engine.schedule;

import org.jspecify.annotations.NullMarked;
