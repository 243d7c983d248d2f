package dev.weir.file;

import dev.weir.api.format.OutputBuffer;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.SinkContext;
import java.io.PrintStream;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** Writes records to {@link System#out}. A batch is flushed before it is acknowledged. */
public final class StdoutSink implements Sink {

  private final RowFormat format;
  private final Batching batching;
  private final Supplier<PrintStream> stream;

  public StdoutSink(RowFormat format) {
    this(format, StdoutSettings.DEFAULT.batch());
  }

  public StdoutSink(RowFormat format, Batching batching) {
    this(format, batching, () -> System.out);
  }

  StdoutSink(RowFormat format, Batching batching, Supplier<PrintStream> stream) {
    this.format = format;
    this.batching = batching;
    this.stream = stream;
  }

  @Override
  public SinkConnection<?> connect(SinkContext context) {
    return new Writer(format.openStream(context), stream.get());
  }

  @Override
  public Batching batching() {
    return batching;
  }

  @Override
  public String description() {
    return "stdout";
  }

  private static final class Writer extends StreamWriter {
    private final PrintStream out;

    /** Whether the stream has its opening and ends in a whole block. False during a write. */
    private final AtomicBoolean isBetweenBlocks = new AtomicBoolean();

    Writer(RowFormat.Layout layout, PrintStream out) {
      super(layout);
      this.out = out;
    }

    @Override
    public String name() {
      return "stdout";
    }

    @Override
    void append(byte[] block) {
      // One write, so that another sink's rows cannot come in between.
      OutputBuffer bytes = new OutputBuffer();
      bytes.write(isBetweenBlocks.getAndSet(false) ? layout.separator() : layout.opening());
      bytes.write(block);
      out.writeBytes(bytes.toByteArray());
      // This flushes, and is all that a PrintStream tells of a failure.
      if (out.checkError()) {
        throw FileErrors.STDOUT_CLOSED.because("a write failed");
      }
      isBetweenBlocks.set(true);
    }

    @Override
    public void close() {
      if (isBetweenBlocks.getAndSet(false)) {
        out.writeBytes(layout.closing());
        out.flush();
      }
    }
  }
}
