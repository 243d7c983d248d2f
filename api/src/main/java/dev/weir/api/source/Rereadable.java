package dev.weir.api.source;

import dev.weir.api.ConnectorContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Source} of changes that can read the current row of a key. A replay sends that row in
 * place of the change that failed, which could overwrite a newer row or restore a deleted one.
 */
public interface Rereadable {
  /** Called once per replay, possibly while the pipeline runs. May block, and changes nothing. */
  CurrentRows openCurrentRows(ConnectorContext context);

  /** For one thread at a time. */
  interface CurrentRows extends AutoCloseable {
    /** As {@link SourceConnection#tables()}. */
    List<String> tables();

    /**
     * Reads the current row, and may block. The replay calls it again after delivering the row, to
     * check that the row has not changed meanwhile.
     *
     * @param failed the stored lane, offset, timestamp, key, headers and value, without a {@link
     *     Meta#change()}. The source derives the table and the key from those.
     * @return the key's row, or its delete, with a {@link Meta#change()}; or null if there is
     *     nothing to send, which resolves the error record
     */
    @Nullable Payload current(Payload failed);

    @Override
    void close();
  }
}
