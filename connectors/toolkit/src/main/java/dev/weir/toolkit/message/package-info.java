/** Keys, headers and tombstones, for sinks that write to a message broker. */
@NullMarked
package dev.weir.toolkit.message;

import org.jspecify.annotations.NullMarked;
