/**
 * Reads a snapshot of PostgreSQL tables, and then their changes by logical replication. Start at
 * {@link dev.weir.jdbc.postgres.PostgresSource}.
 *
 * <p>The first worker sets up the {@code Subscription}, and then polls and commits. One fetch
 * thread owns both sessions, and fills the {@code ChangeQueue} from the {@code TableSnapshot} and
 * the {@code ReplicationStream}. The payloads of both are rows in the text format of COPY.
 */
@NullMarked
package dev.weir.jdbc.postgres;

import org.jspecify.annotations.NullMarked;
