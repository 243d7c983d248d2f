package dev.weir.testservers;

import java.nio.file.Path;
import java.util.List;

/**
 * A real Mosquitto, with a plain listener and two with TLS, of which one asks for a certificate.
 * Anyone may do anything, but {@link #USER} may write only under {@code open/}. The scripts unpack
 * Debian's package into the cache; without that, the machine's own is used.
 */
public final class MosquittoServer extends Server {
  public static final String USER = "weir";
  public static final String PASSWORD = "weir-test";

  private static final SharedServer<MosquittoServer> SHARED =
      new SharedServer<>(() -> launch(new MosquittoServer(true, "max_inflight_messages 10000")));

  private final int port = Ports.free();
  private final int tlsPort = Ports.free();
  private final int certificatePort = Ports.free();
  private final boolean hasTls;
  private final List<String> options;

  private MosquittoServer(boolean hasTls, String... options) {
    this.hasTls = hasTls;
    this.options = List.of(options);
  }

  /** Starts a server of the caller's own, without TLS, and with these lines of mosquitto.conf. */
  public static MosquittoServer start(String... options) {
    return launch(new MosquittoServer(false, options));
  }

  /** This JVM's shared server. It allows an MQTT 3.1.1 client 10,000 messages in flight. */
  public static MosquittoServer shared() {
    return SHARED.get();
  }

  public int port() {
    return port;
  }

  public String url() {
    return "mqtt://" + Ports.HOST + ":" + port;
  }

  public String tlsUrl() {
    return "mqtts://" + Ports.HOST + ":" + tlsPort;
  }

  /** A listener for clients that present {@link #certificate()}. */
  public String certificateUrl() {
    return "mqtts://" + Ports.HOST + ":" + certificatePort;
  }

  public TestCertificate certificate() {
    return TestCertificate.in(directory());
  }

  @Override
  void prepare() {
    writeFile("passwords", USER + ":" + PASSWORD + "\n");
    Commands.run(directory(), tool("mosquitto_passwd -U passwords"));
    writeFile(
        "acl", "topic readwrite #\nuser %s\ntopic read #\ntopic write open/#\n".formatted(USER));
    writeFile(
        "mosquitto.conf",
        """
        user %s
        allow_anonymous true
        password_file passwords
        acl_file acl
        max_queued_messages 1000000
        set_tcp_nodelay true
        %s
        listener %d %s
        %s
        """
            .formatted(
                System.getProperty("user.name"),
                String.join("\n", options),
                port,
                Ports.HOST,
                hasTls ? tlsListeners() : ""));
  }

  @Override
  List<String> command() {
    return tool("mosquitto -c mosquitto.conf");
  }

  @Override
  void probe() {
    Ports.requireListening(hasTls ? certificatePort : port);
  }

  private String tlsListeners() {
    TestCertificate files = TestCertificate.create(directory());
    String tls = "cafile %s\ncertfile %1$s\nkeyfile %s".formatted(files.pem(), files.keyPem());
    return "listener %d %s\n%s\nlistener %d %2$s\n%3$s\nrequire_certificate true"
        .formatted(tlsPort, Ports.HOST, tls, certificatePort);
  }

  private static List<String> tool(String commandLine) {
    Path home = Cache.root().resolve("mosquitto/usr");
    return List.of(
        "sh", "-c", "PATH=\"$0/sbin:$0/bin:$PATH:/usr/sbin\" exec " + commandLine, home.toString());
  }
}
