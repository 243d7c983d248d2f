package dev.weir.benchmarks.loop;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.CompressionMethod;
import com.clickhouse.client.api.insert.InsertSettings;
import com.clickhouse.data.ClickHouseFormat;

/** Gathers encoded rows, and inserts them with LZ4 on the caller's thread. */
public final class Inserter implements AutoCloseable {
  private static final int BATCH_BYTES = 8 << 20;

  private final RowBinary rows = new RowBinary();
  private final String table;
  private final Client client;

  public Inserter(Job job) {
    table = job.table();
    client =
        new Client.Builder()
            .addEndpoint(job.clickHouse())
            .setUsername("default")
            .setPassword("")
            .compressClientRequest(true)
            .compressionMethod(CompressionMethod.LZ4)
            .useAsyncRequests(false)
            .build();
  }

  public RowBinary rows() {
    return rows;
  }

  public boolean isFull() {
    return rows.size() >= BATCH_BYTES;
  }

  /** Returns once the server has accepted every gathered row. */
  public void flush() {
    if (rows.size() > 0) {
      client
          .insert(table, rows::writeTo, ClickHouseFormat.RowBinary, new InsertSettings())
          .join()
          .close();
      rows.clear();
    }
  }

  @Override
  public void close() {
    client.close();
  }
}
