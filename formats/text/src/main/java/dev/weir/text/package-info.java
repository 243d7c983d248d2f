/** Lines of text, as records of one field. Workers read and write them. */
@NullMarked
package dev.weir.text;

import org.jspecify.annotations.NullMarked;
