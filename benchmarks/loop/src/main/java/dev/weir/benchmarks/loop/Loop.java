package dev.weir.benchmarks.loop;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.IdentityHashMap;
import java.util.function.Consumer;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Drains a topic of Avro, which it decodes with Avro's fast reader. */
public final class Loop<M extends SpecificRecord, R> {
  private final Transform<M, R> transform;
  private final WriterSchemas schemas;
  private final IdentityHashMap<Schema, DatumReader<M>> readers = new IdentityHashMap<>();
  private @Nullable BinaryDecoder decoder;
  private @Nullable M message;

  private Loop(Job job, Transform<M, R> transform) {
    this.transform = transform;
    schemas = new WriterSchemas(job.registry());
  }

  public static void main(String[] arguments) throws IOException {
    Job job = Job.of(arguments);
    Drain.run(job, new Loop<>(job, job.transform())::handler);
  }

  private Drain.Handler handler(RowBinary rows) {
    Consumer<R> encoder = row -> transform.encode(row, rows);
    return value -> transform.apply(decode(value), encoder);
  }

  private M decode(ByteBuffer value) throws IOException {
    DatumReader<M> reader = readers.computeIfAbsent(schemas.read(value), this::newReader);
    int start = value.arrayOffset() + value.position();
    decoder = DecoderFactory.get().binaryDecoder(value.array(), start, value.remaining(), decoder);
    message = reader.read(message, decoder);
    return message;
  }

  private DatumReader<M> newReader(Schema writer) {
    SpecificData model = SpecificData.getForClass(transform.messageType());
    return new SpecificDatumReader<>(writer, model.getSchema(transform.messageType()), model);
  }

  /** The same loop, decoding with the code that Avro generated for each record. */
  public static final class WithGeneratedCoders {
    private WithGeneratedCoders() {}

    public static void main(String[] arguments) throws IOException {
      Job.useGeneratedCoders();
      Loop.main(arguments);
    }
  }
}
