package dev.weir.jdbc.postgres;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What all payloads of one table share within a snapshot or a transaction.
 *
 * @param time when the transaction committed; null in a snapshot
 */
record ChangeOrigin(String table, TableColumns columns, long version, @Nullable Instant time) {}
