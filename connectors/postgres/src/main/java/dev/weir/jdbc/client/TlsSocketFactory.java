package dev.weir.jdbc.client;

import dev.weir.api.net.ClientTls;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Properties;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;
import org.postgresql.ssl.WrappedFactory;

/**
 * Wraps the driver's sockets in TLS, as a {@link ClientTls} specifies. It is public because the
 * driver instantiates it by name, and passes it only string properties.
 */
public final class TlsSocketFactory extends WrappedFactory {
  private static final String CA_FILE = "weir.caFile";
  private static final String CERT_FILE = "weir.certFile";
  private static final String KEY_FILE = "weir.keyFile";

  public TlsSocketFactory(Properties properties) {
    ClientTls tls =
        new ClientTls(
            pathOf(properties, CA_FILE),
            pathOf(properties, CERT_FILE),
            pathOf(properties, KEY_FILE));
    factory = tls.sslContext().getSocketFactory();
  }

  /** Returns the URL with TLS required. The mode goes last, so that no parameter overrides it. */
  static String install(ClientTls tls, String url, Properties properties) {
    // Fails here, with the setting's name, if a file is unusable.
    var _ = tls.sslContext();
    properties.setProperty(CA_FILE, Objects.toString(tls.caFile(), ""));
    properties.setProperty(CERT_FILE, Objects.toString(tls.certFile(), ""));
    properties.setProperty(KEY_FILE, Objects.toString(tls.keyFile(), ""));
    return url
        + (url.contains("?") ? "&" : "?")
        + "sslmode=verify-full&sslfactory="
        + TlsSocketFactory.class.getName();
  }

  /** Verifies the name in the handshake, because the driver reports a mismatch as an outage. */
  @Override
  public Socket createSocket(Socket plain, String host, int port, boolean autoClose)
      throws IOException {
    SSLSocket socket = (SSLSocket) super.createSocket(plain, host, port, autoClose);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    socket.setSSLParameters(parameters);
    return socket;
  }

  private static @Nullable Path pathOf(Properties properties, String name) {
    String path = properties.getProperty(name, "");
    return path.isEmpty() ? null : Path.of(path);
  }
}
