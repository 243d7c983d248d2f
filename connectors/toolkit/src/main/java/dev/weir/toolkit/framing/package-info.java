/** Splits streams of text into payloads, and converts encodings. One thread uses each framer. */
@NullMarked
package dev.weir.toolkit.framing;

import org.jspecify.annotations.NullMarked;
