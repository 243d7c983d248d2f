/** What all parts of one run share. Thread-safe. */
@NullMarked
package dev.weir.engine.run;

import org.jspecify.annotations.NullMarked;
