package dev.weir.rocketmq;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One connection to each server in use. A connection that has ended is replaced. Thread-safe. */
final class RemotingConnections implements AutoCloseable {
  private final RocketMqClientSettings settings;
  private final Runnable onGroupChange;
  private final Map<String, RemotingConnection> byAddress = new ConcurrentHashMap<>();
  private volatile boolean closed;

  RemotingConnections(RocketMqClientSettings settings, Runnable onGroupChange) {
    this.settings = settings;
    this.onGroupChange = onGroupChange;
  }

  /** Blocks while it connects. */
  synchronized RemotingConnection to(String address) {
    RemotingConnection connection = ifOpen(address);
    if (connection == null) {
      connection = new RemotingConnection(address, settings, onGroupChange);
      byAddress.put(address, connection);
    }
    if (closed) {
      connection.close();
    }
    return connection;
  }

  @Nullable RemotingConnection ifOpen(String address) {
    RemotingConnection connection = byAddress.get(address);
    return connection != null && connection.isOpen() ? connection : null;
  }

  /** Does not wait for a connection that is being opened. */
  @Override
  public void close() {
    closed = true;
    byAddress.values().forEach(RemotingConnection::close);
  }
}
