package dev.weir.file;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.config.Connector;
import dev.weir.api.format.OutputBuffer;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.sink.encoded.ByteSink;
import dev.weir.api.sink.encoded.EncodedBlock;
import java.io.PrintStream;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes records to {@link System#out}. A batch is flushed before it is acknowledged. */
public final class StdoutSink implements ByteSink {

  private final RowFormat format;
  private final Batching batching;
  private final Supplier<PrintStream> stream;

  public StdoutSink(RowFormat format) {
    this(format, StdoutSettings.DEFAULT.batch());
  }

  public StdoutSink(RowFormat format, Batching batching) {
    this(format, batching, () -> System.out);
  }

  @Connector("stdout")
  StdoutSink(StdoutSettings settings, RowFormat json) {
    this(requireNonNullElse(settings.format(), json), settings.batch());
  }

  StdoutSink(RowFormat format, Batching batching, Supplier<PrintStream> stream) {
    this.format = format;
    this.batching = batching;
    this.stream = stream;
  }

  @Override
  public RowFormat format() {
    return format;
  }

  @Override
  public Writer open(SinkContext context) {
    return new StreamWriter(stream.get());
  }

  @Override
  public Batching batching() {
    return batching;
  }

  @Override
  public String description() {
    return "stdout";
  }

  private static final class StreamWriter implements Writer {
    private final PrintStream out;

    /** The bytes that end the stream. Null before the first block, and during a write. */
    private final AtomicReference<byte @Nullable []> closing = new AtomicReference<>();

    StreamWriter(PrintStream out) {
      this.out = out;
    }

    @Override
    public boolean rejectsRows() {
      return false;
    }

    @Override
    public WriteResult write(EncodedBlock block, String token) {
      RowFormat.Layout layout = block.layout();
      // One write, so that another sink's rows cannot come in between.
      OutputBuffer bytes = new OutputBuffer();
      bytes.write(closing.getAndSet(null) == null ? layout.opening() : layout.separator());
      bytes.write(block.toStreamBlock());
      out.writeBytes(bytes.toByteArray());
      // This flushes, and is the only way in which a PrintStream reports a failure.
      if (out.checkError()) {
        throw FileErrors.STDOUT_CLOSED.because("a write failed");
      }
      closing.set(layout.closing());
      return WriteResult.WRITTEN;
    }

    @Override
    public void close() {
      byte[] bytes = closing.getAndSet(null);
      if (bytes != null) {
        out.writeBytes(bytes);
        out.flush();
      }
    }
  }
}
