/** Bounded caches, for keys that the input chooses. One thread uses each. */
@NullMarked
package dev.weir.toolkit.cache;

import org.jspecify.annotations.NullMarked;
