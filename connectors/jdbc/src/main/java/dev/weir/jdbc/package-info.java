/**
 * Writes to a SQL table. {@link dev.weir.jdbc.JdbcSink} is the way in, and a {@code Dialect} holds
 * what is particular to one database. Everything runs on I/O threads, one call at a time.
 */
@NullMarked
package dev.weir.jdbc;

import org.jspecify.annotations.NullMarked;
