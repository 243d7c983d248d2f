/**
 * Runs a replay. Not API.
 *
 * <p>{@code Replay} has the steps. {@code ReplayPlanner} decides how each stored record is sent,
 * and a few checks refuse a replay that would do harm. {@code ReplayRun} then runs the engine with
 * {@code ReplayReader} as its source. The engine's one worker reads the records, and {@code
 * OutcomeRecorder} stores what became of them.
 */
@NullMarked
package dev.weir.replay.run;

import org.jspecify.annotations.NullMarked;
