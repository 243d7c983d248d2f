package dev.weir.rocketmq;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A link to each server that is in use, made anew once it has ended. Thread-safe. */
final class Links implements AutoCloseable {
  private final ClientSettings settings;
  private final Runnable onGroupChange;
  private final Map<String, Link> byAddress = new ConcurrentHashMap<>();
  private volatile boolean closed;

  Links(ClientSettings settings, Runnable onGroupChange) {
    this.settings = settings;
    this.onGroupChange = onGroupChange;
  }

  /** Blocks while it connects. */
  synchronized Link to(String address) {
    Link link = ifOpen(address);
    if (link == null) {
      link = new Link(address, settings, onGroupChange);
      byAddress.put(address, link);
    }
    if (closed) {
      link.close();
    }
    return link;
  }

  @Nullable Link ifOpen(String address) {
    Link link = byAddress.get(address);
    return link != null && link.isOpen() ? link : null;
  }

  /** Does not wait for a link that is being made. */
  @Override
  public void close() {
    closed = true;
    byAddress.values().forEach(Link::close);
  }
}
