/**
 * The end of the chain: routes records to sinks, encodes them into batches, seals those, and
 * applies the sinks' acknowledgements. Error records go the same way, to the error destination.
 * Everything in this package belongs to one worker thread.
 */
@NullMarked
package dev.weir.engine.output;

import org.jspecify.annotations.NullMarked;
