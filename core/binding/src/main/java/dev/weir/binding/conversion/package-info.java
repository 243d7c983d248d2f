/**
 * All conversions between types. A value either converts exactly or is a record error. Thread-safe.
 */
@NullMarked
package dev.weir.binding.conversion;

import org.jspecify.annotations.NullMarked;
