/** Waiting and trying again. Each object belongs to the one agent that uses it. */
@NullMarked
package dev.weir.engine.retry;

import org.jspecify.annotations.NullMarked;
