package dev.weir.mqtt;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.net.ClientTls;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.mqtt.MqttConnAckVariableHeader;
import io.netty.handler.codec.mqtt.MqttDecoder;
import io.netty.handler.codec.mqtt.MqttEncoder;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageIdVariableHeader;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import io.netty.handler.codec.mqtt.MqttReasonCodeAndPropertiesVariableHeader;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.timeout.IdleState;
import io.netty.handler.timeout.IdleStateEvent;
import io.netty.handler.timeout.IdleStateHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/**
 * One connection to a broker, with a network thread of its own. It matches replies to requests and
 * sends the keep-alives. It never reconnects and never resends: after a failure, its owner makes a
 * new one. One thread at a time sends requests, and any thread may close it.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write ends the connection.
final class MqttConnection implements AutoCloseable {
  private static final int MAX_PACKET_ID = 0xFFFF;
  private static final int MAX_PACKETS_PER_FLUSH = 256;
  private static final Duration DISCONNECT_TIMEOUT = Duration.ofSeconds(2);

  private final MqttClientSettings settings;
  private final BrokerAddress address;
  private final EventLoopGroup network =
      new NioEventLoopGroup(1, new DefaultThreadFactory("weir-mqtt", /* daemon= */ true));
  private final SocketChannel channel = new NioSocketChannel();

  private final CompletableFuture<MqttConnAckVariableHeader> accepted = new CompletableFuture<>();
  private final CompletableFuture<WeirException> ended = new CompletableFuture<>();
  private final AtomicBoolean closing = new AtomicBoolean();
  private volatile Consumer<MqttPublishMessage> receiver = _ -> {};
  private @Nullable IdleStateHandler keepAlive;

  private final Map<Integer, CompletableFuture<List<Integer>>> pending = new ConcurrentHashMap<>();
  private int lastPacketId;

  MqttConnection(MqttClientSettings settings) {
    this.settings = settings;
    this.address = settings.address();
    // The wait in connect is the only timeout.
    channel.config().setConnectTimeoutMillis(0);
    network.register(channel);
  }

  /** The receiver runs on the network thread. Each packet is freed when it returns. */
  void onMessage(Consumer<MqttPublishMessage> receiver) {
    this.receiver = receiver;
  }

  /** Connects under a random client id, in a session that ends with the connection. */
  void connectWithoutSession(String clientIdPrefix) {
    String suffix = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    connect(clientIdPrefix + suffix, Duration.ZERO);
  }

  /** Returns true if the broker resumed the session of this id, and false if it began one. */
  boolean connect(String clientId, Duration sessionExpiry) {
    MqttMessage request = MqttPackets.connect(settings, clientId, sessionExpiry);
    if (address.secure()) {
      channel.pipeline().addLast(tlsHandler());
    }
    channel
        .pipeline()
        .addLast(
            new FlushConsolidationHandler(MAX_PACKETS_PER_FLUSH, true),
            new OldBrokerDetector(),
            new MqttDecoder(Integer.MAX_VALUE),
            MqttEncoder.INSTANCE,
            new PacketHandler());
    var connecting = channel.connect(new InetSocketAddress(address.host(), address.port()));
    connecting.addListener(
        _ -> {
          if (connecting.isSuccess()) {
            send(request);
          } else {
            end(MqttErrors.ofNetwork(connecting.cause()));
          }
        });
    if (!awaitInTime(accepted)) {
      throw timeout(Errors.CONNECTION_TIMEOUT);
    }
    return accepted.resultNow().isSessionPresent();
  }

  /** A number that the broker announced in its CONNACK. In version 3.1.1 it announces none. */
  long announced(MqttPropertyType type, long absent) {
    var property = accepted.resultNow().properties().getProperty(type.value());
    return property == null ? absent : Integer.toUnsignedLong((Integer) property.value());
  }

  /** As {@link #request}, but first waits until the broker's Receive Maximum has room. */
  CompletableFuture<List<Integer>> publish(IntFunction<MqttMessage> packetWithId) {
    long window = announced(MqttPropertyType.RECEIVE_MAXIMUM, MAX_PACKET_ID);
    return request(Math.clamp(window, 1, MAX_PACKET_ID), packetWithId);
  }

  /** The result is the reply's reason codes. It never completes if the connection ends. */
  CompletableFuture<List<Integer>> request(IntFunction<MqttMessage> packetWithId) {
    return request(MAX_PACKET_ID, packetWithId);
  }

  /** Sends a packet that gets no reply. */
  void send(MqttMessage packet) {
    channel.writeAndFlush(packet).addListener(ChannelFutureListener.FIRE_EXCEPTION_ON_FAILURE);
  }

  /** Runs a task on the network thread, after everything that the caller has already sent. */
  void execute(Runnable task) {
    network.execute(task);
  }

  /** Stops or resumes reading the socket. Pings still go out. Called on the network thread. */
  void setReading(boolean reading) {
    if (reading && keepAlive != null) {
      // The replies to the pings are behind the unread messages, so the silence proves nothing.
      keepAlive.resetReadTimeout();
    }
    channel.config().setAutoRead(reading);
  }

  /** Waits for a reply. Throws if {@code broker_timeout} passes or the connection ends first. */
  <T> T await(CompletableFuture<T> reply) {
    if (!awaitInTime(reply)) {
      throw timeout(Errors.RESPONSE_TIMEOUT);
    }
    return reply.resultNow();
  }

  /** As {@link #await}, but returns false if {@code broker_timeout} passes. */
  boolean awaitInTime(CompletableFuture<?> reply) {
    if (!reply.isDone()) {
      waitFor(CompletableFuture.anyOf(reply, ended), settings.brokerTimeout());
    }
    if (reply.isDone()) {
      return true;
    }
    requireOpen();
    return false;
  }

  /** Throws the failure that ended the connection, if it has ended. */
  void requireOpen() {
    if (hasEnded()) {
      throw ended.resultNow();
    }
  }

  boolean hasEnded() {
    return ended.isDone();
  }

  WeirException timeout(ErrorDescriptor descriptor) {
    return withServer(descriptor.because("the broker has not answered within broker_timeout"));
  }

  WeirException unsupported(String reason) {
    return withServer(Errors.REQUEST_UNSUPPORTED.because(reason));
  }

  WeirException withServer(WeirException failure) {
    return failure.with(ErrorField.SERVER, address);
  }

  /**
   * Waits briefly for the broker to hang up, which shows that it has every acknowledgement. Artemis
   * drops those that it has not yet processed if the client hangs up first.
   */
  @Override
  public void close() {
    if (closing.getAndSet(true)) {
      return;
    }
    try {
      if (accepted.isDone() && !hasEnded()) {
        execute(() -> setReading(true));
        send(MqttMessage.DISCONNECT);
        waitFor(ended, DISCONNECT_TIMEOUT);
      }
    } catch (WeirException _) {
      // An interrupt only cuts the wait short.
    } finally {
      end(Errors.CONNECTION_FAILED.because("the connection is closed"));
      network.shutdownGracefully(0, 1, SECONDS);
    }
  }

  /** Uses the ids from 1 to {@code window} in turn, each only once its last request is answered. */
  private CompletableFuture<List<Integer>> request(int window, IntFunction<MqttMessage> packet) {
    lastPacketId = lastPacketId % window + 1;
    CompletableFuture<List<Integer>> previous = pending.get(lastPacketId);
    if (previous != null) {
      await(previous);
    }
    CompletableFuture<List<Integer>> reply = new CompletableFuture<>();
    pending.put(lastPacketId, reply);
    send(packet.apply(lastPacketId));
    return reply;
  }

  /** Only the first failure is kept: the later ones are its consequences. */
  private void end(WeirException failure) {
    if (ended.complete(withServer(failure))) {
      channel.close();
    }
  }

  private void waitFor(CompletableFuture<?> future, Duration limit) {
    try {
      future.get(limit.toNanos(), NANOSECONDS);
    } catch (ExecutionException | TimeoutException _) {
      // The caller checks the future.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw withServer(Errors.RESPONSE_TIMEOUT.causedBy(e));
    }
  }

  private SslHandler tlsHandler() {
    ClientTls tls = requireNonNullElse(settings.tls(), ClientTls.DEFAULT);
    SSLEngine engine = tls.sslContext().createSSLEngine(address.host(), address.port());
    engine.setUseClientMode(true);
    SSLParameters parameters = engine.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    engine.setSSLParameters(parameters);
    SslHandler handler = new SslHandler(engine);
    handler.setHandshakeTimeoutMillis(0);
    return handler;
  }

  /** Handles what the broker sends, and its silence. */
  private final class PacketHandler extends SimpleChannelInboundHandler<MqttMessage> {
    @Override
    protected void channelRead0(ChannelHandlerContext context, MqttMessage packet) {
      if (packet.decoderResult().isFailure()) {
        exceptionCaught(context, packet.decoderResult().cause());
        return;
      }
      if (closing.get() || hasEnded()) {
        return;
      }
      switch (packet.fixedHeader().messageType()) {
        case CONNACK -> handleConnAck((MqttConnAckVariableHeader) packet.variableHeader());
        case PUBLISH -> receiver.accept((MqttPublishMessage) packet);
        case PUBACK, SUBACK, UNSUBACK -> handleReply(packet);
        case PUBREL -> send(MqttPackets.reply(MqttMessageType.PUBCOMP, idOf(packet)));
        case DISCONNECT -> {
          var header = (MqttReasonCodeAndPropertiesVariableHeader) packet.variableHeader();
          end(MqttErrors.of(header.reasonCode() & 0xFF));
        }
        case PINGRESP -> {} // The keep-alive handler has already seen it.
        default -> end(Errors.CONNECTION_FAILED.because("the server is no MQTT broker"));
      }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
      if (event instanceof IdleStateEvent idle) {
        boolean pingIsUnanswered = idle.state() == IdleState.READER_IDLE && !idle.isFirst();
        if (pingIsUnanswered && channel.config().isAutoRead()) {
          end(Errors.CONNECTION_FAILED.because("the broker has not answered a ping in keep_alive"));
        } else {
          send(MqttMessage.PINGREQ);
        }
      }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      end(MqttErrors.ofNetwork(cause));
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      end(Errors.CONNECTION_FAILED.because("the broker has closed the connection"));
    }

    private void handleConnAck(MqttConnAckVariableHeader header) {
      int code = header.connectReturnCode().byteValue() & 0xFF;
      if (code != 0) {
        end(MqttErrors.ofConnAck(code));
      } else if (accepted.complete(header)) {
        long imposed = announced(MqttPropertyType.SERVER_KEEP_ALIVE, 0);
        long seconds = imposed > 0 ? imposed : settings.keepAlive().toSeconds();
        keepAlive = new IdleStateHandler(seconds, seconds, 0, SECONDS);
        channel.pipeline().addFirst(keepAlive);
      }
    }

    private void handleReply(MqttMessage packet) {
      List<Integer> codes = MqttPackets.reasonCodes(packet);
      CompletableFuture<List<Integer>> reply = pending.remove(idOf(packet));
      if (reply != null) {
        reply.complete(codes);
      }
    }

    private static int idOf(MqttMessage packet) {
      return ((MqttMessageIdVariableHeader) packet.variableHeader()).messageId();
    }
  }

  /**
   * A broker without version 5 refuses it with a CONNACK of version 3.1.1. The decoder would wait
   * for the properties that such a packet lacks, so this handler checks the first bytes itself.
   */
  private final class OldBrokerDetector extends ChannelInboundHandlerAdapter {
    private static final int VERSION_REFUSED = 0x20_02_00_01;

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
      if (message instanceof ByteBuf bytes
          && bytes.readableBytes() == Integer.BYTES
          && bytes.getInt(bytes.readerIndex()) == VERSION_REFUSED) {
        end(MqttErrors.ofConnAck(VERSION_REFUSED & 0xFF));
      }
      context.fireChannelRead(message).pipeline().remove(this);
    }
  }
}
