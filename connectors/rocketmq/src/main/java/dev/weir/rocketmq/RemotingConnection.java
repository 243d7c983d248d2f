package dev.weir.rocketmq;

import static dev.weir.api.Settings.require;
import static java.util.Objects.requireNonNull;

import dev.weir.api.Secret;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.net.ClientTls;
import dev.weir.toolkit.disk.Disk;
import dev.weir.toolkit.net.NetworkFailure;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.apache.rocketmq.acl.common.AclClientRPCHook;
import org.apache.rocketmq.acl.common.SessionCredentials;
import org.apache.rocketmq.common.MQVersion;
import org.apache.rocketmq.remoting.exception.RemotingCommandException;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.SerializeType;
import org.jspecify.annotations.Nullable;

/**
 * One connection to a name server or broker, on which many requests can be in flight. It ends at
 * its first failure or timeout, and never connects again. Thread-safe.
 */
final class RemotingConnection implements AutoCloseable {
  private static final int MAX_FRAME_BYTES = 64 << 20;

  private final String address;
  private final Runnable onGroupChange;
  private final @Nullable AclClientRPCHook signer;
  private final Map<Integer, CompletableFuture<RemotingCommand>> pending =
      new ConcurrentHashMap<>();

  /** The socket under any TLS. Closing this one never waits for a write that is stuck. */
  private final Socket socket = new Socket();

  private final OutputStream out;

  /** Blocks while it connects. {@code onGroupChange} runs on the connection's own thread. */
  RemotingConnection(String address, RocketMqClientSettings settings, Runnable onGroupChange) {
    this.address = address;
    this.onGroupChange = onGroupChange;
    try {
      signer = signer(settings);
      Socket connected = connect(settings);
      out = connected.getOutputStream();
      var in = new DataInputStream(new BufferedInputStream(connected.getInputStream()));
      Thread.ofPlatform().daemon().name("weir-rocketmq-" + address).start(() -> receive(in));
    } catch (IOException | WeirException e) {
      end(e);
      throw failure(e);
    }
  }

  boolean isOpen() {
    return !socket.isClosed();
  }

  /** Waits for a reply, whatever its code. */
  static RemotingCommand await(CompletableFuture<RemotingCommand> reply) {
    try {
      return reply.get();
    } catch (ExecutionException e) {
      throw NetworkFailure.translate(requireNonNull(e.getCause()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw NetworkFailure.translate(e);
    }
  }

  /** Never sends one-way. The timeout also covers the write, and ends the connection. */
  CompletableFuture<RemotingCommand> send(RemotingCommand request, Duration timeout) {
    request.setVersion(MQVersion.CURRENT_VERSION);
    request.setSerializeTypeCurrentRPC(SerializeType.ROCKETMQ);
    if (signer != null) {
      signer.doBeforeRequest(address, request);
    }
    byte[] frame = request.encode().array();
    CompletableFuture<RemotingCommand> reply = new CompletableFuture<>();
    pending.put(request.getOpaque(), reply);
    var deadline = reply.copy().orTimeout(timeout.toNanos(), TimeUnit.NANOSECONDS);
    var _ = deadline.whenComplete((_, thrown) -> endIfTimedOut(thrown));
    try {
      synchronized (out) {
        out.write(frame);
      }
    } catch (IOException e) {
      end(e);
    }
    return reply;
  }

  @Override
  public void close() {
    end(new EOFException("The connection is closed"));
  }

  private static @Nullable AclClientRPCHook signer(RocketMqClientSettings settings) {
    Secret secretKey = settings.secretKey();
    if (secretKey == null) {
      return null;
    }
    String revealed = secretKey.reveal();
    require(!revealed.isEmpty(), "secret_key", "must not be empty");
    return new AclClientRPCHook(new SessionCredentials(settings.accessKey(), revealed));
  }

  private Socket connect(RocketMqClientSettings settings) throws IOException {
    int colon = address.lastIndexOf(':');
    String host = address.substring(0, colon);
    int port = Integer.parseInt(address.substring(colon + 1));
    int timeoutMillis = Math.toIntExact(settings.brokerTimeout().toMillis());
    socket.setTcpNoDelay(true);
    socket.connect(new InetSocketAddress(host, port), timeoutMillis);
    ClientTls tls = settings.tls();
    if (tls == null) {
      return socket;
    }
    SSLSocket secure =
        (SSLSocket) tls.sslContext().getSocketFactory().createSocket(socket, host, port, true);
    SSLParameters parameters = secure.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    secure.setSSLParameters(parameters);
    secure.setSoTimeout(timeoutMillis);
    secure.startHandshake();
    secure.setSoTimeout(0);
    return secure;
  }

  private void receive(DataInputStream in) {
    try {
      while (true) {
        RemotingCommand command = RemotingCommand.decode(readFrame(in));
        if (command.isResponseType()) {
          CompletableFuture<RemotingCommand> reply = pending.remove(command.getOpaque());
          if (reply != null) {
            reply.complete(command);
          }
        } else if (command.getCode() == RequestCode.NOTIFY_CONSUMER_IDS_CHANGED) {
          onGroupChange.run();
        }
      }
    } catch (IOException | RemotingCommandException | RuntimeException e) {
      end(e);
    }
  }

  private static byte[] readFrame(DataInputStream in) throws IOException {
    int length = in.readInt();
    if (length < Integer.BYTES || length > MAX_FRAME_BYTES) {
      throw new ProtocolException("The reply is not RocketMQ's, or is over 64 MiB");
    }
    byte[] frame = new byte[length];
    in.readFully(frame);
    return frame;
  }

  private void endIfTimedOut(@Nullable Throwable thrown) {
    if (thrown instanceof TimeoutException) {
      end(Errors.RESPONSE_TIMEOUT.because("no answer within broker_timeout"));
    }
  }

  /** Fails every request in flight with the first cause. Later requests fail when they write. */
  private synchronized void end(Throwable cause) {
    Disk.release(socket);
    pending.values().removeIf(reply -> reply.completeExceptionally(failure(cause)));
  }

  private WeirException failure(Throwable cause) {
    return NetworkFailure.translateConnecting(cause).with(ErrorField.SERVER, address);
  }
}
