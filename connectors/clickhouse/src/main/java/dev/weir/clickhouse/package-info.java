/**
 * The ClickHouse sink. A worker appends values to column builders, whose buffers are already in the
 * Native format. Sealing moves those buffers into an immutable block, which an I/O thread
 * compresses and streams to an HTTP connection.
 */
@NullMarked
package dev.weir.clickhouse;

import org.jspecify.annotations.NullMarked;
