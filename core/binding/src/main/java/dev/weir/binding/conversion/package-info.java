/**
 * The one table of conversions between types. A value arrives exactly or is a record error. All of
 * it is thread-safe.
 */
@NullMarked
package dev.weir.binding.conversion;

import org.jspecify.annotations.NullMarked;
