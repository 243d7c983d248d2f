/** The stored form of error records, their ids, and a run's most recent ones. Thread-safe. */
@NullMarked
package dev.weir.engine.errors;

import org.jspecify.annotations.NullMarked;
