/**
 * The annotation processor for connectors. It runs in the compiler, and generates builders,
 * factories and service entries by the rules of {@link dev.weir.api.config}.
 */
@NullMarked
package dev.weir.processor;

import org.jspecify.annotations.NullMarked;
