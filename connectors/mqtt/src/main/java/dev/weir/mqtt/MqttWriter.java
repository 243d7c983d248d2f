package dev.weir.mqtt;

import dev.weir.api.error.WeirException;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.ByteSink;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.sink.encoded.EncodedBlock;
import dev.weir.mqtt.MqttSinkSettings.Forwarded;
import dev.weir.toolkit.message.Forwarding;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The sink during one run. Its sessions end with their connections, so that only the engine sends a
 * message again.
 */
final class MqttWriter implements ByteSink.Writer {
  private final MqttSinkSettings settings;
  private final Forwarding<Forwarded> forwarding;
  private final PublicationFactory publications;
  private volatile MqttConnection connection;
  private @Nullable PendingBatch pending;

  MqttWriter(MqttSinkSettings settings, RowFormat format, SinkContext context) {
    this.settings = settings;
    Set<Forwarded> parts = settings.isVersion5() ? settings.forward() : Set.of();
    forwarding =
        new Forwarding<>(context, MqttSource.PREFIX, parts, settings.headers().keySet(), format);
    publications = new PublicationFactory(settings, forwarding, context.recordType());
    connection = connect(settings);
  }

  @Override
  public Table<EncodedBlock> openFormat(RowFormat format, SinkContext context) {
    return forwarding.tableOf(format.openMessages(settings.topic(), context), false);
  }

  /** Reconnects if the connection has ended, which the keep-alive ensures for a dead broker. */
  @Override
  public void check() {
    if (connection.hasEnded()) {
      connection.close();
      connection = connect(settings);
    }
  }

  @Override
  public WriteResult write(EncodedBlock block, String token) {
    check();
    if (pending == null || !pending.token().equals(token)) {
      pending = new PendingBatch(settings, publications, token);
    }
    try {
      WriteResult result = pending.send(block, connection);
      pending = null;
      return result;
    } catch (WeirException e) {
      connection.close();
      throw e;
    }
  }

  @Override
  public String name() {
    return settings.address().toString();
  }

  @Override
  public void close() {
    connection.close();
  }

  private static MqttConnection connect(MqttSinkSettings settings) {
    MqttConnection connection = new MqttConnection(settings);
    try {
      ConnectResult broker = connection.connectWithoutSession(settings.clientIdPrefix());
      if (!broker.supportsQos1()) {
        throw connection.unsupported("the broker takes only QoS 0");
      }
      if (settings.retain() && !broker.supportsRetain()) {
        throw connection.unsupported("the broker retains no messages");
      }
      return connection;
    } catch (RuntimeException e) {
      connection.close();
      throw e;
    }
  }
}
