package dev.weir.mqtt;

import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.hivemq.client.mqtt.mqtt5.message.connect.connack.Mqtt5ConnAckRestrictions;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Replica;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.sink.encoded.EncodedBlock;
import dev.weir.api.sink.encoded.EncodedTable;
import dev.weir.api.sink.encoded.ForwardingTable;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The sink during one run. Its sessions end with their connections, so that what the engine resends
 * is not also resent by the client.
 */
final class Publisher implements SinkConnection<EncodedBlock>, Replica<EncodedBlock> {
  private final MqttSinkSettings settings;
  private final Packets packets;
  private final Table<EncodedBlock> table;
  private volatile Connected connected;
  private @Nullable Shipment unfinished;

  private record Connected(Link link, Mqtt5ConnAckRestrictions limits) {}

  Publisher(MqttSinkSettings settings, RowFormat format, SinkContext context) {
    this.settings = settings;
    this.packets = new Packets(settings, format, context.recordType());
    RowFormat.Encoding encoding = format.openMessages(settings.topic(), context);
    this.table =
        forwardsHeaders(settings, context)
            ? new ForwardingTable(encoding, false)
            : new EncodedTable(encoding);
    this.connected = connect(settings);
  }

  /** Keep-alives end a connection to a dead broker, so an outage shows with nothing to write. */
  @Override
  public Table<EncodedBlock> describe() {
    reconnectIfEnded();
    return table;
  }

  @Override
  public List<List<Replica<EncodedBlock>>> shards() {
    return List.of(List.of(this));
  }

  @Override
  public String name() {
    return Address.of(settings.url()).toString();
  }

  @Override
  public synchronized WriteResult write(EncodedBlock block, String token) {
    reconnectIfEnded();
    if (unfinished == null || !unfinished.has(token)) {
      unfinished = new Shipment(settings, packets, token);
    }
    try {
      WriteResult result = unfinished.attempt(block, connected.link, connected.limits);
      unfinished = null;
      return result;
    } catch (WeirException e) {
      connected.link.close();
      throw e;
    }
  }

  @Override
  public void close() {
    connected.link.close();
  }

  private synchronized void reconnectIfEnded() {
    if (connected.link.hasEnded()) {
      connected.link.close();
      connected = connect(settings);
    }
  }

  private static boolean forwardsHeaders(MqttSinkSettings settings, SinkContext context) {
    return settings.forward().contains(MqttSinkSettings.Forwarded.HEADERS)
        && settings.version().equals(ClientSettings.VERSION_5)
        && context.sourceDescription().startsWith(MqttSource.PREFIX)
        && !context.isErrorDestination();
  }

  private static Connected connect(MqttSinkSettings settings) {
    Link link = Link.passing(settings, settings.clientIdPrefix());
    try {
      Mqtt5ConnAckRestrictions limits = link.connect(Duration.ZERO).getRestrictions();
      if (limits.getMaximumQos() == MqttQos.AT_MOST_ONCE) {
        throw link.located(Errors.REQUEST_UNSUPPORTED.because("the broker takes only QoS 0"));
      }
      if (settings.retain() && !limits.isRetainAvailable()) {
        throw link.located(Errors.REQUEST_UNSUPPORTED.because("the broker retains no messages"));
      }
      return new Connected(link, limits);
    } catch (RuntimeException e) {
      link.close();
      throw e;
    }
  }
}
