/** All conversions between types. Each is exact or a record error. Thread-safe. */
@NullMarked
package dev.weir.binding.conversion;

import org.jspecify.annotations.NullMarked;
