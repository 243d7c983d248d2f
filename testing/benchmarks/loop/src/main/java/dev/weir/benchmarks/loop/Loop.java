package dev.weir.benchmarks.loop;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Drains a topic of Avro, which it decodes with Avro's fast reader. */
public final class Loop<M extends SpecificRecord, R> {
  private final Transform<M, R> transform;
  private final MessageReader<M> reader;
  private @Nullable M message;

  private Loop(Job job, Transform<M, R> transform) {
    this.transform = transform;
    reader = new MessageReader<>(job.registry(), transform.messageType());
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
    message = reader.read(value, message);
    return message;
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
