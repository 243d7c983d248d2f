package dev.weir.testservers;

import static dev.weir.testservers.Commands.unchecked;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.security.auth.SecurityProtocol;

/**
 * A real Kafka node, with transactions and both group protocols. Topics are never created by being
 * used. Under the consumer protocol a session lasts 6 seconds; under the classic one, clients may
 * ask for as little as half a second.
 */
public final class KafkaServer extends Server {
  private static final String VERSION = "4.4.0";
  private static final String SASL_USER = "weir";
  private static final String SASL_PASSWORD = "weir-secret";
  private static final String PLAIN_LOGIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required ";
  private static final SharedServer<KafkaServer> SHARED =
      new SharedServer<>(() -> builder().sasl().start());

  private final Map<SecurityProtocol, String> listeners;
  private final Map<Integer, Integer> proxies;
  private final Map<String, String> overrides;
  private final List<String> jvmOptions;

  private KafkaServer(Builder builder) {
    listeners = new LinkedHashMap<>();
    builder.protocols.forEach(protocol -> listeners.put(protocol, freeAddress()));
    proxies = Map.copyOf(builder.proxies);
    overrides = Map.copyOf(builder.properties);
    jvmOptions = builder.jvmOptions;
  }

  /** Starts a server of the caller's own. */
  public static KafkaServer start() {
    return builder().start();
  }

  /** This JVM's shared server, which also has {@link #saslBrokers}. */
  public static KafkaServer shared() {
    return SHARED.get();
  }

  public static Builder builder() {
    return new Builder();
  }

  /** The plaintext listener, as {@code bootstrap.servers}. */
  public String brokers() {
    return address(SecurityProtocol.PLAINTEXT);
  }

  /** The listener that {@link Builder#tls} adds. */
  public String tlsBrokers() {
    return address(SecurityProtocol.SSL);
  }

  /** What a client needs for {@link #tlsBrokers}, other than the address. */
  public Map<String, String> tlsProperties() {
    return Map.of(
        "security.protocol", "SSL",
        "ssl.truststore.type", "PEM",
        "ssl.truststore.location", TestCertificate.in(directory()).pem().toString());
  }

  /** The listener that {@link Builder#sasl} adds. */
  public String saslBrokers() {
    return address(SecurityProtocol.SASL_PLAINTEXT);
  }

  /** What a client needs for {@link #saslBrokers}, other than the address. */
  public Map<String, String> saslProperties() {
    return saslProperties(SASL_PASSWORD);
  }

  /** As {@link #saslProperties()} with another password, which the server refuses. */
  public Map<String, String> saslProperties(String password) {
    String login = PLAIN_LOGIN + "username=\"%s\" password=\"%s\";".formatted(SASL_USER, password);
    return Map.of(
        "security.protocol",
        "SASL_PLAINTEXT",
        "sasl.mechanism",
        "PLAIN",
        "sasl.jaas.config",
        login);
  }

  /** A new admin client, which the caller closes. */
  public Admin admin() {
    return Admin.create(Map.of("bootstrap.servers", brokers()));
  }

  public void createTopic(String name, int partitions) {
    createTopic(name, partitions, Map.of());
  }

  /** Creates a topic, and waits until every partition can be written to. */
  public void createTopic(String name, int partitions, Map<String, String> config) {
    NewTopic topic = new NewTopic(name, partitions, (short) 1).configs(config);
    Map<TopicPartition, OffsetSpec> ends =
        IntStream.range(0, partitions)
            .boxed()
            .collect(toMap(index -> new TopicPartition(name, index), _ -> OffsetSpec.latest()));
    try (Admin admin = admin()) {
      unchecked(admin.createTopics(List.of(topic)).all()::get);
      // Only a partition's leader answers this request, so it waits for the elections.
      await(() -> unchecked(admin.listOffsets(ends).all()::get));
    }
  }

  @Override
  void prepare() {
    unchecked(this::writeConfiguration);
    String clusterId = "--cluster-id=" + Uuid.randomUuid();
    Commands.run(
        directory(),
        Commands.java(
            Commands.QUICK_START_JVM,
            "-cp",
            classPath(),
            "kafka.tools.StorageTool",
            "format",
            "--config=server.properties",
            clusterId));
  }

  @Override
  List<String> command() {
    String logLevel = "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn";
    return Commands.java(
        jvmOptions, logLevel, "-cp", classPath(), "kafka.Kafka", "server.properties");
  }

  @Override
  void probe() {
    Map<String, Object> impatient =
        Map.of(
            "bootstrap.servers", brokers(),
            "request.timeout.ms", 2_000,
            "default.api.timeout.ms", 2_000,
            "reconnect.backoff.max.ms", 100);
    try (Admin admin = Admin.create(impatient)) {
      if (unchecked(admin.describeCluster().nodes()::get).isEmpty()) {
        throw new IllegalStateException("The broker has not joined its cluster yet");
      }
    }
  }

  private Properties writeConfiguration() throws IOException {
    Properties properties = new Properties();
    try (InputStream defaults = KafkaServer.class.getResourceAsStream("broker.properties")) {
      properties.load(defaults);
    }
    String controller = freeAddress();
    String advertised =
        listeners.entrySet().stream()
            .map(listener -> listener.getKey().name() + "://" + listener.getValue())
            .collect(joining(","));
    properties.setProperty("controller.quorum.voters", "1@" + controller);
    properties.setProperty("listeners", advertised + ",CONTROLLER://" + controller);
    properties.setProperty("advertised.listeners", advertised);
    if (listeners.containsKey(SecurityProtocol.SSL)) {
      Path keyStore = TestCertificate.create(directory()).keyStore();
      properties.setProperty("ssl.keystore.location", keyStore.toString());
      properties.setProperty("ssl.keystore.password", TestCertificate.PASSWORD);
    }
    properties.setProperty(
        "listener.name.sasl_plaintext.plain.sasl.jaas.config",
        PLAIN_LOGIN + "user_%s=\"%s\";".formatted(SASL_USER, SASL_PASSWORD));
    proxies.forEach((port, proxyPort) -> addProxiedListener(properties, port, proxyPort));
    properties.putAll(overrides);
    try (Writer file = Files.newBufferedWriter(directory().resolve("server.properties"))) {
      properties.store(file, null);
    }
    return properties;
  }

  private static void addProxiedListener(Properties properties, int port, int proxyPort) {
    String name = "PROXIED_" + port;
    String prefix = name + "://" + Ports.HOST + ":";
    Map.of(
            "listeners", prefix + port,
            "advertised.listeners", prefix + proxyPort,
            "listener.security.protocol.map", name + ":PLAINTEXT")
        .forEach((key, value) -> properties.merge(key, value, (had, more) -> had + "," + more));
  }

  private String address(SecurityProtocol protocol) {
    String address = listeners.get(protocol);
    if (address == null) {
      throw new IllegalStateException("The server was built with no listener for " + protocol);
    }
    return address;
  }

  private static String freeAddress() {
    return Ports.HOST + ":" + Ports.free();
  }

  /** The jar of another version of the client library, such as an application may bring. */
  public static Path clientJar(String version) {
    String name = "kafka-clients-" + version;
    return Cache.install(
            name, home -> Maven.copy(home, "org.apache.kafka:kafka-clients:" + version))
        .resolve(name + ".jar");
  }

  private static String classPath() {
    return Cache.install(
            "kafka-" + VERSION,
            home ->
                Maven.copyWithDependencies(
                    home,
                    "org.apache.kafka:kafka_2.13:" + VERSION,
                    "org.slf4j:slf4j-api:2.0.20",
                    "org.slf4j:slf4j-simple:2.0.20"))
        + "/*";
  }

  /** Settings that differ from the default server's. */
  public static final class Builder {
    private final Set<SecurityProtocol> protocols = EnumSet.of(SecurityProtocol.PLAINTEXT);
    private final Map<String, String> properties = new HashMap<>();
    private final Map<Integer, Integer> proxies = new HashMap<>();
    private List<String> jvmOptions = Commands.QUICK_START_JVM;

    private Builder() {}

    /** Sets a property of the broker. */
    public Builder property(String name, String value) {
      properties.put(name, value);
      return this;
    }

    /** Adds a TLS listener with a self-signed certificate. */
    public Builder tls() {
      protocols.add(SecurityProtocol.SSL);
      return this;
    }

    /** Adds a listener that asks for SASL/PLAIN. */
    public Builder sasl() {
      protocols.add(SecurityProtocol.SASL_PLAINTEXT);
      return this;
    }

    /** Adds a plaintext listener on {@code port}, which tells its clients to use the proxy's. */
    public Builder behindProxy(int port, int proxyPort) {
      proxies.put(port, proxyPort);
      return this;
    }

    /** Replaces the broker's JVM options, which by default favour a quick start over throughput. */
    public Builder jvmOptions(String... options) {
      jvmOptions = List.of(options);
      return this;
    }

    public KafkaServer start() {
      return launch(new KafkaServer(this));
    }
  }
}
