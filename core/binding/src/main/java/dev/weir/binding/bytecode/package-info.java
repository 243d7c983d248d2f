/**
 * Bytecode helpers that the generators of decoders, encoders and expressions share. One thread
 * builds each class.
 */
@NullMarked
package dev.weir.binding.bytecode;

import org.jspecify.annotations.NullMarked;
