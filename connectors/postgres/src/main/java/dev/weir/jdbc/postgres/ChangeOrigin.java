package dev.weir.jdbc.postgres;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What a table's payloads share in one transaction, or in a snapshot, which has no time. */
record ChangeOrigin(String table, TableColumns columns, long version, @Nullable Instant time) {}
