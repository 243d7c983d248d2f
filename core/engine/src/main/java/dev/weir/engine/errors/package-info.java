/** The error record and its stored form. Immutable. */
@NullMarked
package dev.weir.engine.errors;

import org.jspecify.annotations.NullMarked;
