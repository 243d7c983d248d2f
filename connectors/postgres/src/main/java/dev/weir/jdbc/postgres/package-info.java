/**
 * Reads PostgreSQL tables: a snapshot, then their changes by logical replication. {@link
 * dev.weir.jdbc.postgres.PostgresSource} is the way in.
 *
 * <p>The first worker opens the {@code Subscription}, polls and commits. From then on one fetching
 * thread owns both sessions, and fills the {@code Feed} from the {@code Snapshot} and the {@code
 * ChangeStream}. Every payload is a row in the text format of COPY, wherever it came from.
 */
@NullMarked
package dev.weir.jdbc.postgres;

import org.jspecify.annotations.NullMarked;
