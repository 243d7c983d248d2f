package dev.weir.benchmarks.flink;

import dev.weir.benchmarks.loop.Job;
import dev.weir.benchmarks.loop.JsonPageView;
import dev.weir.benchmarks.loop.Transform;
import dev.weir.benchmarks.loop.WriterSchemas;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificRecord;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.AbstractDeserializationSchema;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.formats.avro.RegistryAvroDeserializationSchema;
import org.apache.flink.formats.avro.SchemaCoder;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;

/** Drains a topic with a streaming job of parallelism 1, at least once. */
public final class FlinkJob {
  private static final Map<String, String> SETTINGS =
      Map.of(
          "pipeline.object-reuse", "true",
          "execution.checkpointing.interval", "5s",
          "execution.checkpointing.mode", "AT_LEAST_ONCE",
          "restart-strategy.type", "none",
          "jobmanager.bind-host", "127.0.0.1",
          "taskmanager.bind-host", "127.0.0.1",
          "rest.bind-address", "127.0.0.1",
          "rest.address", "127.0.0.1");

  private FlinkJob() {}

  public static void main(String[] arguments) throws Exception {
    Job.useGeneratedCoders();
    Job job = Job.of(arguments);
    var flink =
        StreamExecutionEnvironment.createLocalEnvironment(1, Configuration.fromMap(SETTINGS));
    if (job.shape().equals("json")) {
      read(flink, job, new JsonPageViews()).sinkTo(new ClickHouseSink<>(job, JsonPageView::encode));
    } else {
      addAvroOperators(flink, job, job.transform());
    }
    flink.execute(job.topic());
  }

  private static <M extends SpecificRecord, R> void addAvroOperators(
      StreamExecutionEnvironment flink, Job job, Transform<M, R> transform) {
    DeserializationSchema<M> avro =
        new RegistryAvroDeserializationSchema<>(
            transform.messageType(),
            null,
            () -> new ConfluentHeader(new WriterSchemas(job.registry())));
    read(flink, job, avro)
        .flatMap(
            (M message, Collector<R> out) -> transform.apply(message, out::collect),
            TypeInformation.of(transform.rowType()))
        .sinkTo(new ClickHouseSink<>(job, transform));
  }

  private static <M> DataStream<M> read(
      StreamExecutionEnvironment flink, Job job, DeserializationSchema<M> format) {
    KafkaSource<M> source =
        KafkaSource.<M>builder()
            .setProperties(job.consumerProperties())
            .setProperty("register.consumer.metrics", "false")
            .setTopics(job.topic())
            .setStartingOffsets(OffsetsInitializer.earliest())
            .setBounded(OffsetsInitializer.latest())
            .setValueOnlyDeserializer(format)
            .build();
    return flink.fromSource(source, WatermarkStrategy.noWatermarks(), "kafka");
  }

  private static final class JsonPageViews extends AbstractDeserializationSchema<JsonPageView> {
    private static final long serialVersionUID = 1;

    @Override
    public JsonPageView deserialize(byte[] message) throws IOException {
      return JsonPageView.read(message, 0, message.length);
    }
  }

  /** Does the work of Flink's own Confluent coder, whose client is not on Maven Central. */
  private static final class ConfluentHeader implements SchemaCoder {
    private final byte[] header = new byte[WriterSchemas.HEADER_BYTES];
    private final WriterSchemas schemas;

    ConfluentHeader(WriterSchemas schemas) {
      this.schemas = schemas;
    }

    @Override
    public Schema readSchema(InputStream in) throws IOException {
      return schemas.read(ByteBuffer.wrap(header, 0, in.readNBytes(header, 0, header.length)));
    }

    @Override
    public void writeSchema(Schema schema, OutputStream out) {
      throw new UnsupportedOperationException("The job only reads Avro");
    }
  }
}
