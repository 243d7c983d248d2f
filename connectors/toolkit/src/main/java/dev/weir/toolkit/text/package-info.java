/** Values as text, and suggestions for misspelt names. Thread-safe. */
@NullMarked
package dev.weir.toolkit.text;

import org.jspecify.annotations.NullMarked;
