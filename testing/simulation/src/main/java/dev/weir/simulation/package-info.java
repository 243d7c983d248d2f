/**
 * Runs the real engine, and real replays, through faults that follow from a seed. All of one seed
 * is on one thread.
 *
 * <p>A {@link dev.weir.simulation.Campaign} gives each seed a {@link dev.weir.simulation.World} and
 * a scenario. The scenario makes a {@link dev.weir.simulation.GeneratedPipeline}, connects it in a
 * {@link dev.weir.simulation.SimulatedPipeline}, and compares what arrives with an {@link
 * dev.weir.simulation.Expectation}, which shares no code with the engine.
 */
@NullMarked
package dev.weir.simulation;

import org.jspecify.annotations.NullMarked;
