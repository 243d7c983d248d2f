/**
 * Joins formats, records and sinks in generated code. Binding happens on worker threads; a decoder
 * or encoder belongs to the thread that asked for it.
 */
@NullMarked
package dev.weir.binding;

import org.jspecify.annotations.NullMarked;
