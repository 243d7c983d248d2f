package dev.weir.benchmarks.flink;

import dev.weir.benchmarks.loop.Inserter;
import dev.weir.benchmarks.loop.Job;
import dev.weir.benchmarks.loop.RowBinaryEncoder;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;

/** Encodes each row as it arrives, and inserts when the batch is full or a checkpoint is taken. */
record ClickHouseSink<R>(Job job, RowBinaryEncoder<R> encoder) implements Sink<R> {
  @Override
  public SinkWriter<R> createWriter(WriterInitContext context) {
    return new Writer<>(new Inserter(job), encoder);
  }

  private record Writer<R>(Inserter inserter, RowBinaryEncoder<R> encoder)
      implements SinkWriter<R> {
    @Override
    public void write(R row, Context context) {
      encoder.encode(row, inserter.rows());
      if (inserter.isFull()) {
        inserter.flush();
      }
    }

    @Override
    public void flush(boolean endOfInput) {
      inserter.flush();
    }

    @Override
    public void close() {
      inserter.close();
    }
  }
}
