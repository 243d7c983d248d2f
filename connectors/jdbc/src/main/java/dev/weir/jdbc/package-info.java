/**
 * Writes to a SQL table. Start at {@link dev.weir.jdbc.JdbcSink}. A {@code Dialect} holds what
 * differs between SQLite and PostgreSQL. Workers encode rows in a {@code CopyBlockBuilder}.
 * Everything else runs on I/O threads, one call at a time.
 */
@NullMarked
package dev.weir.jdbc;

import org.jspecify.annotations.NullMarked;
