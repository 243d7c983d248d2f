/**
 * The {@code weir} command: one class for each subcommand, and what they print. A command runs on
 * the main thread; only log lines reach the {@code Terminal} from others.
 */
@NullMarked
package dev.weir.cli;

import org.jspecify.annotations.NullMarked;
