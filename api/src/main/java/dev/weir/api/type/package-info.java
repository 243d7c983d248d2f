/** The types that formats and sinks map to, and the open struct. All are immutable. */
@NullMarked
package dev.weir.api.type;

import org.jspecify.annotations.NullMarked;
