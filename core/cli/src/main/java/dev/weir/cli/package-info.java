/**
 * The {@code weir} command: one class for each subcommand, and the classes that format their
 * output. A command runs on the main thread; other threads use the {@code Terminal} only to log.
 */
@NullMarked
package dev.weir.cli;

import org.jspecify.annotations.NullMarked;
