package dev.weir.file;

import dev.weir.api.source.LaneListener;
import dev.weir.api.source.Payload;
import dev.weir.api.source.Source;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
import dev.weir.api.source.SourceReader;
import dev.weir.toolkit.source.NothingToRead;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads standard input to its end, as one lane. It has no checkpoint: a pipeline that would have to
 * read any of it again fails instead.
 */
public final class StdinSource implements Source {
  private final InputStream in;

  /** Outlives readers and connections, as what it has taken from the stream cannot be put back. */
  private @Nullable StdinReader reader;

  public StdinSource() {
    this(System.in);
  }

  StdinSource(InputStream in) {
    this.in = in;
  }

  @Override
  public SourceConnection connect(SourceContext context) {
    return new SourceConnection() {
      @Override
      public SourceReader openReader(int worker, LaneListener listener) {
        return worker == 0 ? reader(context).resume() : new NothingToRead();
      }

      @Override
      public @Nullable Payload peek() {
        return reader(context).peek();
      }
    };
  }

  private synchronized StdinReader reader(SourceContext context) {
    if (reader == null) {
      reader = new StdinReader(in, context);
    }
    return reader;
  }

  @Override
  public boolean isFinite() {
    return true;
  }

  @Override
  public String description() {
    return "stdin";
  }
}
