/**
 * Stand-ins for the servers that the pipelines of {@code AotTraining} need. They listen on the
 * loopback address, serve on threads of their own, and answer only what those pipelines ask.
 */
@NullMarked
package dev.weir.cli.training;

import org.jspecify.annotations.NullMarked;
