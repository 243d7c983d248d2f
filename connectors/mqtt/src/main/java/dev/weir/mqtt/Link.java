package dev.weir.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.hivemq.client.mqtt.MqttClientSslConfig;
import com.hivemq.client.mqtt.MqttClientTransportConfig;
import com.hivemq.client.mqtt.MqttGlobalPublishFilter;
import com.hivemq.client.mqtt.MqttVersion;
import com.hivemq.client.mqtt.mqtt5.Mqtt5AsyncClient;
import com.hivemq.client.mqtt.mqtt5.message.auth.Mqtt5SimpleAuth;
import com.hivemq.client.mqtt.mqtt5.message.connect.Mqtt5Connect;
import com.hivemq.client.mqtt.mqtt5.message.connect.Mqtt5ConnectRestrictions;
import com.hivemq.client.mqtt.mqtt5.message.connect.connack.Mqtt5ConnAck;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5Publish;
import dev.weir.api.Secret;
import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.net.ClientTls;
import io.reactivex.disposables.CompositeDisposable;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One connection to a broker. It is never made again: after a failure, its owner makes another. */
final class Link implements AutoCloseable {
  /** The messages that a broker of version 5 is asked to send ahead of their acknowledgements. */
  static final int RECEIVE_MAXIMUM = 32_768;

  private static final Duration FAREWELL = Duration.ofSeconds(2);

  private final ClientSettings settings;
  private final Address address;
  private final Transport transport;
  private final Mqtt5AsyncClient client;
  private final CompletableFuture<Throwable> end = new CompletableFuture<>();
  private final CompositeDisposable receiving = new CompositeDisposable();
  private final AtomicBoolean closed = new AtomicBoolean();

  Link(ClientSettings settings, String clientId) {
    this.settings = settings;
    this.address = Address.of(settings.url());
    this.transport =
        new Transport(
            isVersion5() ? MqttVersion.MQTT_5_0 : MqttVersion.MQTT_3_1_1,
            builder ->
                builder
                    .identifier(clientId)
                    .transportConfig(transportConfig())
                    .addDisconnectedListener(context -> end.complete(context.getCause())));
    this.client = transport.client().toAsync();
  }

  /** A link with an id that is nobody else's, so that it cannot disturb a session. */
  static Link passing(ClientSettings settings, String idPrefix) {
    String suffix = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    return new Link(settings, idPrefix + suffix);
  }

  /** Called before {@link #connect}: the library acknowledges what nobody receives. */
  void receive(Consumer<Mqtt5Publish> receiver) {
    receiving.add(
        transport
            .client()
            .publishes(MqttGlobalPublishFilter.ALL, true)
            .subscribe(receiver::accept, end::complete));
  }

  /** Resumes the session, or begins one that outlives the connection unless the expiry is zero. */
  Mqtt5ConnAck connect(Duration sessionExpiry) {
    CompletableFuture<Mqtt5ConnAck> answer =
        client.connect(
            Mqtt5Connect.builder()
                .cleanStart(sessionExpiry.isZero())
                .sessionExpiryInterval(sessionExpiry.toSeconds())
                .keepAlive((int) settings.keepAlive().toSeconds())
                .simpleAuth(login())
                .restrictions(
                    Mqtt5ConnectRestrictions.builder()
                        .receiveMaximum(isVersion5() ? RECEIVE_MAXIMUM : 0xFFFF)
                        .sendTopicAliasMaximum(0)
                        .build())
                .build());
    if (!awaitDone(answer, settings.brokerTimeout())) {
      throw timeout(Errors.CONNECTION_TIMEOUT);
    }
    return resultOf(answer);
  }

  /** Returns false if the broker's time is up, and throws if the connection ends first. */
  boolean await(CompletableFuture<?> answer) {
    boolean inTime = awaitDone(CompletableFuture.anyOf(answer, end), settings.brokerTimeout());
    check();
    return inTime;
  }

  /** The outcome of a request that is done. */
  <T> T resultOf(CompletableFuture<T> answer) {
    if (answer.isCompletedExceptionally()) {
      throw located(MqttErrors.of(answer.exceptionNow()));
    }
    return answer.resultNow();
  }

  /** Throws if the connection has ended. */
  void check() {
    if (hasEnded()) {
      throw located(MqttErrors.of(end.resultNow()));
    }
  }

  boolean hasEnded() {
    return end.isDone();
  }

  WeirException timeout(ErrorDescriptor descriptor) {
    return located(descriptor.because("the broker has not answered within broker_timeout"));
  }

  WeirException located(WeirException failure) {
    return failure.with(ErrorField.SERVER, address);
  }

  boolean isVersion5() {
    return settings.version().equals(ClientSettings.VERSION_5);
  }

  Mqtt5AsyncClient client() {
    return client;
  }

  Transport transport() {
    return transport;
  }

  /** Waits a little for the broker to hang up, which shows that it has every acknowledgement. */
  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      transport.ignoreInput();
      try {
        if (client.getState().isConnected()) {
          awaitDone(client.disconnect(), FAREWELL);
        }
      } catch (WeirException _) {
        // An interrupt only cuts the farewell short.
      }
      end.complete(new ClosedChannelException());
      transport.execute(receiving::dispose);
      transport.close();
    }
  }

  private MqttClientTransportConfig transportConfig() {
    // Longer than the wait in connect, which then is the one to report.
    long limitMillis = Math.min(2 * settings.brokerTimeout().toMillis() + 1, Integer.MAX_VALUE);
    ClientTls tls = requireNonNullElse(settings.tls(), ClientTls.DEFAULT);
    return MqttClientTransportConfig.builder()
        .serverHost(address.host())
        .serverPort(address.port())
        .socketConnectTimeout(limitMillis, MILLISECONDS)
        .mqttConnectTimeout(limitMillis, MILLISECONDS)
        .sslConfig(
            address.secure()
                ? MqttClientSslConfig.builder()
                    .trustManagerFactory(tls.trustManagers())
                    .keyManagerFactory(tls.keyManagers())
                    .handshakeTimeout(limitMillis, MILLISECONDS)
                    .build()
                : null)
        .build();
  }

  private @Nullable Mqtt5SimpleAuth login() {
    String user = settings.user();
    if (user == null) {
      return null;
    }
    Secret password = settings.password();
    var login = Mqtt5SimpleAuth.builder().username(user);
    return (password == null ? login : login.password(password.reveal().getBytes(UTF_8))).build();
  }

  private boolean awaitDone(CompletableFuture<?> future, Duration limit) {
    try {
      future.get(limit.toNanos(), NANOSECONDS);
    } catch (ExecutionException | TimeoutException _) {
      // The future itself tells.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw located(Errors.RESPONSE_TIMEOUT.causedBy(e));
    }
    return future.isDone();
  }
}
