package dev.weir.benchmarks.loop.plugin;

import dev.weir.benchmarks.loop.Inserter;
import dev.weir.benchmarks.loop.Job;
import dev.weir.benchmarks.loop.RowBinary;
import dev.weir.benchmarks.loop.Transform;
import java.util.Collection;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTask;

/**
 * Inserts when the batch is full, and before the worker commits. It also flattens and filters,
 * since one of Connect's transforms cannot make several records of one.
 */
@SuppressWarnings("NullAway.Init") // The worker calls start first.
public final class ClickHouseTask extends SinkTask {
  private Inserter inserter;
  private Consumer<Object> encoder;

  @Override
  public void start(Map<String, String> settings) {
    Job job = ClickHouseConnector.job(settings);
    inserter = new Inserter(job);
    encoder = encoder(job.transform(), inserter.rows());
  }

  @Override
  public void put(Collection<SinkRecord> records) {
    for (SinkRecord record : records) {
      encoder.accept(record.value());
    }
    if (inserter.isFull()) {
      inserter.flush();
    }
  }

  @Override
  public void flush(Map<TopicPartition, OffsetAndMetadata> offsets) {
    inserter.flush();
  }

  @Override
  public void stop() {
    inserter.close();
  }

  @Override
  public String version() {
    return ClickHouseConnector.VERSION;
  }

  private static <M extends SpecificRecord, R> Consumer<Object> encoder(
      Transform<M, R> transform, RowBinary rows) {
    Consumer<R> out = row -> transform.encode(row, rows);
    return message -> transform.apply(transform.messageType().cast(message), out);
  }
}
