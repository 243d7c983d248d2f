package dev.weir.benchmarks.loop.plugin;

import dev.weir.benchmarks.loop.Job;
import dev.weir.benchmarks.loop.MessageReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.storage.Converter;

/**
 * Hands the task Avro's generated records, and so saves the copy into Connect's structs that a
 * general converter makes. It cannot reuse them: the worker converts a whole poll at once.
 */
public final class AvroConverter implements Converter {
  @SuppressWarnings("NullAway.Init") // The worker calls configure first.
  private MessageReader<?> reader;

  @Override
  public void configure(Map<String, ?> settings, boolean isKey) {
    Job.useGeneratedCoders();
    Job job = ClickHouseConnector.job(settings);
    reader = new MessageReader<>(job.registry(), job.transform().messageType());
  }

  @Override
  public SchemaAndValue toConnectData(String topic, byte[] value) {
    try {
      return new SchemaAndValue(null, reader.read(ByteBuffer.wrap(value), null));
    } catch (IOException e) {
      throw new DataException(e);
    }
  }

  @Override
  public byte[] fromConnectData(String topic, Schema schema, Object value) {
    throw new UnsupportedOperationException("The converter only reads Avro");
  }
}
