/**
 * Generates the code that decodes a format's payloads into records, and encodes records for a sink.
 * Workers do the binding, and a decoder or encoder belongs to the thread that asked for it. A
 * <em>plain value</em> is an instance of its type's {@code valueClass()}, such as a {@code Long}
 * for any small integer.
 */
@NullMarked
package dev.weir.binding;

import org.jspecify.annotations.NullMarked;
