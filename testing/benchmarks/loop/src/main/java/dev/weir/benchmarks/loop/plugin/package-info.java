/**
 * The loop's row code as a Kafka Connect plugin: a converter and a sink connector, both run by the
 * task's thread.
 */
@NullMarked
package dev.weir.benchmarks.loop.plugin;

import org.jspecify.annotations.NullMarked;
