/**
 * What the generators of decoders, encoders and expressions share. A class is made by one thread.
 */
@NullMarked
package dev.weir.binding.bytecode;

import org.jspecify.annotations.NullMarked;
