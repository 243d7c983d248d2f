/**
 * The steps of a pipeline file, put on the engine's chain. {@link dev.weir.steps.StepPipeline} is
 * the entry point.
 *
 * <p>A step is an immutable description that any thread may check against a schema. Each worker
 * makes its own {@code Operation} from it, which only that worker runs.
 */
@NullMarked
package dev.weir.steps;

import org.jspecify.annotations.NullMarked;
