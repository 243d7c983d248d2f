/** A JSON Lines file into SQLite, which needs no server. */
@NullMarked
package dev.weir.examples.orders;

import org.jspecify.annotations.NullMarked;
