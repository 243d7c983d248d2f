/**
 * The end of the chain: routing, encoding, sealing, and what follows from each acknowledgement.
 * Everything here belongs to one worker thread.
 */
@NullMarked
package dev.weir.engine.output;

import org.jspecify.annotations.NullMarked;
