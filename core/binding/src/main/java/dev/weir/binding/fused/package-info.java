/**
 * Compiles a pipeline's decoding, steps and encoding into code that makes no rows. The format puts
 * a record on a {@link dev.weir.api.format.Tape}, and one generated method runs the steps on it and
 * calls the sink's writers.
 *
 * <p>That code reports no errors. After any exception the engine undoes the payload's rows, and
 * runs it again on the general path. So it may give up on a good record, but must never accept a
 * bad one. Each worker compiles and runs its own code.
 */
@NullMarked
package dev.weir.binding.fused;

import org.jspecify.annotations.NullMarked;
