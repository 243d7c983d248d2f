/**
 * Runs a {@link dev.weir.engine.plan.Plan}. {@code docs/architecture.md} follows a record through
 * it.
 *
 * <p>Threads reach each other only through mailboxes, so none waits for another, and an
 * acknowledgement never queues behind data. The workers' byte budgets bound what is queued.
 *
 * <p>This package holds the coordinator. Its {@link dev.weir.engine.Wiring} is the only class that
 * names the modes in {@code request}, {@code change} and {@code replay}.
 */
@NullMarked
package dev.weir.engine;

import org.jspecify.annotations.NullMarked;
