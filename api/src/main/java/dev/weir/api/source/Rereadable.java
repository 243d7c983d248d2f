package dev.weir.api.source;

import dev.weir.api.ConnectorContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Source} of changes that can read a key's row as it is now. A replay sends that in place
 * of the change that failed, which could overwrite a newer one or bring back a deleted row.
 */
public interface Rereadable {
  /** Called once for a replay, also while the pipeline runs, and may block. It changes nothing. */
  CurrentRows openCurrentRows(ConnectorContext context);

  /** For one thread at a time. */
  interface CurrentRows extends AutoCloseable {
    /** As {@link SourceConnection#tables()}. */
    List<String> tables();

    /**
     * May block. It is called again once the row is delivered, to see whether that is still so.
     *
     * @param failed the stored lane, offset, timestamp, key, headers and value, without a {@link
     *     Meta#change()}: the source finds the table and the key in those
     * @return the key's row, or its delete, with a {@link Meta#change()}; null if there is nothing
     *     to send, which resolves the record
     */
    @Nullable Payload current(Payload failed);

    @Override
    void close();
  }
}
