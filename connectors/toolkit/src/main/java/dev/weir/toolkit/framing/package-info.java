/** Cuts streams of text into payloads, in any encoding. One thread uses each framer. */
@NullMarked
package dev.weir.toolkit.framing;

import org.jspecify.annotations.NullMarked;
