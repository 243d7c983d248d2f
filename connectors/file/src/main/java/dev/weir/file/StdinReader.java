package dev.weir.file;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.source.Framing;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Payload;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.SourceContext;
import dev.weir.api.source.SourceReader;
import dev.weir.toolkit.disk.Disk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Standard input, framed by a thread that nothing waits for: a read of it cannot be cancelled. */
final class StdinReader implements SourceReader {
  private static final String NAME = "stdin";
  private static final Duration PEEK_WAIT = Duration.ofSeconds(2);

  /** Differs from run to run, so that the error records of two inputs have different ids. */
  private final Lane lane =
      new Lane(NAME, Long.toString(System.currentTimeMillis(), Character.MAX_RADIX));

  private final HandOver<PolledBatch> handOver = new HandOver<>();
  private final FrameBatcher batcher;
  private long polledOffset;
  private long committedOffset;

  StdinReader(InputStream in, SourceContext context) {
    Framing framing = new HoleSkipping(context.framing());
    batcher = new FrameBatcher(lane, context.workerBudgetBytes(), 0, Progress.NOT_DELIVERED, 0);
    handOver.start("weir-stdin", () -> read(in, framing));
  }

  private void read(InputStream in, Framing framing) {
    InputStream prompt =
        new BlockStream() {
          @Override
          public int read(byte[] into, int offset, int length) throws IOException {
            if (in.available() == 0) {
              flush();
            }
            return in.read(into, offset, length);
          }
        };
    try (InputStream content = Compression.decompress(prompt)) {
      batcher.batchAll(framing.open(content, 0), this::flush);
      flush();
    } catch (IOException e) {
      throw Disk.readFailure(Path.of(NAME), e);
    }
  }

  private void flush() throws IOException {
    if (batcher.hasPayloads()) {
      PolledBatch batch = batcher.take();
      handOver.put(batch, batch.retainedBytes());
    }
  }

  /** Carries on where the last reader stopped, which is only right if it left nothing behind. */
  synchronized StdinReader resume() {
    if (committedOffset < polledOffset) {
      throw Errors.READ_FAILED
          .because("standard input cannot be read again, and some of it was not delivered")
          .with(ErrorField.OFFSET, committedOffset)
          .with(ErrorField.REMEDY, "Send the input again. To be able to resume, read a file.");
    }
    return this;
  }

  synchronized @Nullable Payload peek() {
    PolledBatch first = handOver.peek(PEEK_WAIT);
    return first == null ? null : first.payloads().getFirst();
  }

  @Override
  public synchronized @Nullable PolledBatch poll(Predicate<Lane> wanted, Duration maxWait) {
    PolledBatch batch = handOver.poll(_ -> wanted.test(lane), maxWait);
    if (batch != null) {
      polledOffset = batch.nextOffset();
    }
    return batch;
  }

  @Override
  public synchronized boolean commit(Map<Lane, Long> nextOffsets) {
    committedOffset = nextOffsets.getOrDefault(lane, committedOffset);
    return true;
  }

  @Override
  public synchronized boolean isExhausted() {
    return handOver.hasEnded();
  }

  @Override
  public void close() {}
}
