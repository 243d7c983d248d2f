package dev.weir.rocketmq;

import static dev.weir.api.Settings.require;
import static java.util.Objects.requireNonNull;

import dev.weir.api.Secret;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.net.ClientTls;
import dev.weir.toolkit.net.HttpFailures;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.apache.rocketmq.acl.common.AclClientRPCHook;
import org.apache.rocketmq.acl.common.SessionCredentials;
import org.apache.rocketmq.common.MQVersion;
import org.apache.rocketmq.remoting.CommandCustomHeader;
import org.apache.rocketmq.remoting.exception.RemotingCommandException;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.SerializeType;
import org.jspecify.annotations.Nullable;

/**
 * One connection to a name server or broker, on which many requests can be under way. It ends at
 * its first failure or timeout, and never connects again. Thread-safe.
 */
final class Link implements AutoCloseable {
  private static final Pattern ADDRESS = Pattern.compile("([\\w.:%\\[\\]-]+):(\\d{1,5})");
  private static final int MAX_FRAME_BYTES = 64 << 20;

  private final String address;
  private final Runnable onGroupChange;
  private final @Nullable AclClientRPCHook signer;
  private final Map<Integer, CompletableFuture<RemotingCommand>> pending =
      new ConcurrentHashMap<>();

  /** The socket under any TLS. Closing this one never waits for a write that is stuck. */
  private final Socket socket = new Socket();

  private final OutputStream out;

  /** A request that has been sent. */
  record Call(String address, CompletableFuture<RemotingCommand> future) {
    /** The reply, whatever its code. */
    RemotingCommand await() {
      try {
        return future.get();
      } catch (ExecutionException e) {
        throw failure(requireNonNull(e.getCause()), address);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw failure(e, address);
      }
    }
  }

  /** Blocks while it connects. {@code onGroupChange} runs on the link's own thread. */
  Link(String address, ClientSettings settings, Runnable onGroupChange) {
    this.address = address;
    this.onGroupChange = onGroupChange;
    try {
      signer = signer(settings);
      Socket channel = connect(settings);
      out = channel.getOutputStream();
      DataInputStream in = new DataInputStream(new BufferedInputStream(channel.getInputStream()));
      Thread.ofPlatform().daemon().name("weir-rocketmq-" + address).start(() -> receive(in));
    } catch (IOException | WeirException e) {
      end(e);
      throw failure(e, address);
    }
  }

  static boolean isAddress(String text) {
    Matcher parts = ADDRESS.matcher(text);
    return parts.matches() && Integer.parseInt(parts.group(2)) <= 0xFFFF;
  }

  /** The header of a reply, which the server is at fault for if it cannot be read. */
  static <H extends CommandCustomHeader> H header(RemotingCommand reply, Class<H> type) {
    try {
      return reply.decodeCommandCustomHeader(type);
    } catch (RemotingCommandException e) {
      throw RocketMqErrors.REQUEST_FAILED.causedBy(e);
    }
  }

  boolean isOpen() {
    return !socket.isClosed();
  }

  /** Always asks for a reply. The timeout also covers the writing. */
  Call send(RemotingCommand request, Duration timeout) {
    request.setVersion(MQVersion.CURRENT_VERSION);
    request.setSerializeTypeCurrentRPC(SerializeType.ROCKETMQ);
    if (signer != null) {
      signer.doBeforeRequest(address, request);
    }
    byte[] frame = request.encode().array();
    CompletableFuture<RemotingCommand> reply = new CompletableFuture<>();
    pending.put(request.getOpaque(), reply);
    var _ =
        reply
            .orTimeout(timeout.toNanos(), TimeUnit.NANOSECONDS)
            .whenComplete(
                (_, thrown) -> {
                  if (thrown instanceof TimeoutException) {
                    end(thrown);
                  }
                });
    try {
      synchronized (out) {
        out.write(frame);
      }
    } catch (IOException e) {
      end(e);
    }
    return new Call(address, reply);
  }

  @Override
  public void close() {
    end(new EOFException("The link is closed"));
  }

  private static @Nullable AclClientRPCHook signer(ClientSettings settings) {
    Secret secretKey = settings.secretKey();
    if (secretKey == null) {
      return null;
    }
    String revealed = secretKey.reveal();
    require(!revealed.isEmpty(), "secret_key", "must not be empty");
    return new AclClientRPCHook(new SessionCredentials(settings.accessKey(), revealed));
  }

  private Socket connect(ClientSettings settings) throws IOException {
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

  /** Fails every request that is under way with the first cause. Later ones fail at their write. */
  private synchronized void end(Throwable cause) {
    try {
      socket.close();
    } catch (IOException e) {
      cause.addSuppressed(e);
    }
    List<CompletableFuture<RemotingCommand>> replies =
        pending.keySet().stream().map(pending::remove).filter(Objects::nonNull).toList();
    replies.forEach(reply -> reply.completeExceptionally(cause));
  }

  private static WeirException failure(Throwable cause, String address) {
    // Connecting and shaking hands fail in the same ways as under HTTP.
    WeirException coded =
        cause instanceof TimeoutException
            ? Errors.RESPONSE_TIMEOUT.because("no answer within broker_timeout")
            : HttpFailures.of(cause);
    return coded.with(ErrorField.SERVER, address);
  }
}
