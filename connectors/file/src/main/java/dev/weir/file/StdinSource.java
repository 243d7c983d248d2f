package dev.weir.file;

import dev.weir.api.config.Connector;
import dev.weir.api.source.Framing;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
import dev.weir.toolkit.disk.Disk;
import dev.weir.toolkit.source.SingleLaneSource;
import dev.weir.toolkit.source.SourceMessage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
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
    try {
      InputStream content = Compression.decompress(in);
      Framing.Framer framer = new HoleSkipping(context.framing()).open(content, 0);
      return () -> readFrame(framer, content);
    } catch (IOException e) {
      throw Disk.readFailure(Path.of(NAME), e);
    }
  }

  /** Reads a single frame, since the next one may take any length of time to come. */
  private static @Nullable List<SourceMessage> readFrame(
      Framing.Framer framer, InputStream content) {
    try {
      Framing.Frame frame = framer.next();
      if (frame == null) {
        content.close();
        return null;
      }
      return List.of(SourceMessage.of(frame, Math.max(framer.offset(), frame.offset() + 1), NAME));
    } catch (IOException e) {
      throw Disk.readFailure(Path.of(NAME), e);
    }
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
}
