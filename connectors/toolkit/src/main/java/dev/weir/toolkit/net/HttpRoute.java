package dev.weir.toolkit.net;

import static java.util.Objects.requireNonNullElseGet;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.Socket;
import java.net.URI;
import java.net.URL;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** A server, and the proxy that the JVM's settings put in front of it. */
record HttpRoute(boolean isSecure, String host, int port, Proxy proxy) {
  static HttpRoute to(URI uri) throws IOException {
    // Unlike a URI, a URL also has a host if its name holds an underscore.
    URL url = uri.toURL();
    ProxySelector proxies = ProxySelector.getDefault();
    return new HttpRoute(
        url.getProtocol().equals("https"),
        url.getHost(),
        url.getPort() < 0 ? url.getDefaultPort() : url.getPort(),
        proxies == null ? Proxy.NO_PROXY : proxies.select(uri).getFirst());
  }

  String authority() {
    return port == (isSecure ? 443 : 80) ? host : host + ":" + port;
  }

  /** What follows the method in a request's first line. */
  String requestTarget(URI uri) {
    URI ascii = URI.create(uri.toASCIIString());
    return (isForwarded() ? "http://" + authority() : "")
        + (ascii.getRawPath().isEmpty() ? "/" : ascii.getRawPath())
        + (ascii.getRawQuery() == null ? "" : "?" + ascii.getRawQuery());
  }

  InetSocketAddress firstHop() {
    return proxy.address() instanceof InetSocketAddress hop
        ? new InetSocketAddress(hop.getHostString(), hop.getPort())
        : new InetSocketAddress(host, port);
  }

  /** Null {@code tlsSockets} stand for the JVM's default. */
  OutgoingConnection connect(@Nullable SSLSocketFactory tlsSockets, int timeoutMillis)
      throws IOException {
    boolean isTunnel = proxy.type() != Proxy.Type.DIRECT && !isForwarded();
    Socket tcp = new Socket(isTunnel ? proxy : Proxy.NO_PROXY);
    try {
      tcp.connect(
          isTunnel ? InetSocketAddress.createUnresolved(host, port) : firstHop(), timeoutMillis);
      tcp.setTcpNoDelay(true);
      tcp.setSoTimeout(timeoutMillis);
      return new OutgoingConnection(this, isSecure ? handshake(tcp, tlsSockets) : tcp, tcp);
    } catch (IOException | RuntimeException e) {
      tcp.close();
      throw e;
    }
  }

  private Socket handshake(Socket tcp, @Nullable SSLSocketFactory tlsSockets) throws IOException {
    SSLSocketFactory factory =
        requireNonNullElseGet(tlsSockets, HttpsURLConnection::getDefaultSSLSocketFactory);
    SSLSocket secure = (SSLSocket) factory.createSocket(tcp, host, port, true);
    SSLParameters parameters = secure.getSSLParameters();
    // Without this, a trusted certificate would pass for any host name.
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    secure.setSSLParameters(parameters);
    secure.startHandshake();
    return secure;
  }

  /** An HTTP proxy takes plain requests itself. For anything else, the JDK opens a tunnel. */
  private boolean isForwarded() {
    return proxy.type() == Proxy.Type.HTTP && !isSecure;
  }
}
