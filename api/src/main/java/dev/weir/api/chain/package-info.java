/**
 * The operators of a pipeline. Each worker thread builds a chain of its own and is the only one to
 * run it, so state that the factory makes needs no lock.
 */
@NullMarked
package dev.weir.api.chain;

import org.jspecify.annotations.NullMarked;
