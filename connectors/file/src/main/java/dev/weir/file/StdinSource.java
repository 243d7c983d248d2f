package dev.weir.file;

import dev.weir.api.config.Connector;
import dev.weir.api.source.Framing;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
import dev.weir.toolkit.disk.Disk;
import dev.weir.toolkit.source.SingleLaneSource;
import dev.weir.toolkit.source.SourceMessage;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads standard input to its end. It has no checkpoint: a pipeline that would have to read any of
 * it again fails instead.
 */
public final class StdinSource implements SingleLaneSource {
  private static final String NAME = "stdin";

  private final InputStream in;

  /** Shared by all runs, because what it has read ahead cannot be put back into the stream. */
  private @Nullable SourceConnection connection;

  @Connector(NAME)
  public StdinSource() {
    this(System.in);
  }

  StdinSource(InputStream in) {
    this.in = in;
  }

  @Override
  public synchronized SourceConnection connect(SourceContext context) {
    if (connection == null) {
      connection = SingleLaneSource.super.connect(context);
    }
    return connection;
  }

  @Override
  public Reader open(long position, SourceContext context) {
    return new FrameReader(context.framing());
  }

  @Override
  public boolean canSeek() {
    return false;
  }

  @Override
  public boolean isFinite() {
    return true;
  }

  @Override
  public String description() {
    return NAME;
  }

  /**
   * Returns all the frames of a block of input at once. Only the framer knows when it needs another
   * block, so it runs in a {@link Coroutine} that is suspended just before it would wait for one.
   */
  private final class FrameReader implements Reader {
    private final Coroutine coroutine;
    private List<SourceMessage> ready = new ArrayList<>();

    FrameReader(Framing framing) {
      coroutine = new Coroutine("weir-stdin", () -> frameAll(framing));
    }

    @Override
    public @Nullable List<SourceMessage> read() {
      ready = new ArrayList<>();
      try {
        coroutine.resume();
      } catch (IOException e) {
        throw Disk.readFailure(Path.of(NAME), e);
      }
      return ready.isEmpty() ? null : ready;
    }

    private void frameAll(Framing framing) throws IOException {
      try (InputStream content = Compression.decompress(in)) {
        InputStream blocks =
            new BlockStream() {
              @Override
              public int read(byte[] into, int offset, int length) throws IOException {
                handOver();
                return content.read(into, offset, length);
              }
            };
        InputStream buffered = new BufferedInputStream(blocks, BlockStream.BLOCK_BYTES);
        Framing.Framer framer = HoleSkipping.open(framing, buffered, 0);
        for (Framing.Frame frame = framer.next(); frame != null; frame = framer.next()) {
          ready.add(SourceMessage.of(frame, Math.max(framer.offset(), frame.offset() + 1), NAME));
        }
      } finally {
        handOver();
      }
    }

    private void handOver() throws IOException {
      if (!ready.isEmpty()) {
        coroutine.suspend();
      }
    }
  }
}
