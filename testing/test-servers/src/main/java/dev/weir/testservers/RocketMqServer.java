package dev.weir.testservers;

import static dev.weir.testservers.Commands.unchecked;
import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A real RocketMQ name server and broker, in one process. Both take TLS and plain connections on
 * the same port. Topics are never created by being used.
 */
public final class RocketMqServer extends Server {
  /** Under {@link Builder#acl}, may publish and subscribe, except to topics named denied-*. */
  public static final String ACCESS_KEY = "weir-user";

  public static final String SECRET_KEY = "weir-secret";

  private static final String VERSION = "5.5.1";
  private static final String LAUNCHER = "RocketMqLauncher";
  private static final String AUTH = "org.apache.rocketmq.auth.";
  private static final SharedServer<RocketMqServer> SHARED =
      new SharedServer<>(() -> builder().start());

  private final int nameServerPort = Ports.free();
  private final int brokerPort = Ports.freeWithNeighbour(-2);
  private final String brokerName = "broker-" + brokerPort;
  private final List<Integer> nameServerPorts = new ArrayList<>(List.of(nameServerPort));
  private final List<String> topics = new ArrayList<>();
  private final Map<String, String> overrides;
  private final List<String> jvmOptions;

  private RocketMqServer(Builder builder) {
    overrides = Map.copyOf(builder.properties);
    jvmOptions = builder.jvmOptions;
    nameServerPorts.addAll(builder.otherNameServerPorts);
  }

  /** This JVM's shared server. */
  public static RocketMqServer shared() {
    return SHARED.get();
  }

  public static Builder builder() {
    return new Builder();
  }

  /** The name server's host and port. */
  public String nameServer() {
    return Ports.HOST + ":" + nameServerPort;
  }

  /** The PEM certificate that both servers present. */
  public Path certificate() {
    return TestCertificate.in(directory()).pem();
  }

  /** Creates or changes a topic on this broker, and waits until its name servers know. */
  public synchronized void createTopic(String name, int queues) {
    String count = Integer.toString(queues);
    Map<String, String> fields =
        Map.of(
            "topic", name,
            "defaultTopic", name,
            "readQueueNums", count,
            "writeQueueNums", count,
            "perm", "6",
            "topicFilterType", "SINGLE_TAG",
            "order", "false");
    RocketMqAdmin.call(brokerPort, RocketMqAdmin.UPDATE_TOPIC, fields, "");
    topics.add(name);
    await(() -> requireRoute(name));
  }

  /** Waits until what the broker has acknowledged can be read, which is a moment later. */
  public void awaitIndexed() {
    await(this::requireIndexed);
  }

  /** Changes a property of the running broker. */
  public void set(String name, String value) {
    RocketMqAdmin.call(
        brokerPort, RocketMqAdmin.UPDATE_BROKER_CONFIG, Map.of(), name + "=" + value);
  }

  @Override
  void prepare() {
    var _ = TestCertificate.create(directory()).keyPem();
    String nameServers =
        nameServerPorts.stream().map(port -> Ports.HOST + ":" + port).collect(joining(";"));
    writeFile(
        "broker.conf",
        """
        brokerName=%s
        listenPort=%d
        namesrvAddr=%s
        bindAddress=127.0.0.1
        brokerIP1=127.0.0.1
        brokerIP2=127.0.0.1
        autoCreateTopicEnable=false
        brokerFastFailureEnable=false
        timerWheelEnable=false
        enableCompaction=false
        diskMaxUsedSpaceRatio=95
        mappedFileSizeCommitLog=67108864
        maxHashSlotNum=500000
        maxIndexNum=2000000
        """
                .formatted(brokerName, brokerPort, nameServers)
            + overrides.entrySet().stream().map(Object::toString).collect(joining("\n")));
  }

  @Override
  List<String> command() {
    Path home = Cache.install("rocketmq-" + VERSION, RocketMqServer::install);
    return Commands.java(
        jvmOptions,
        "--enable-native-access=ALL-UNNAMED",
        "--sun-misc-unsafe-memory-access=allow",
        "--add-opens=java.base/java.nio=ALL-UNNAMED",
        "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
        "--add-opens=java.base/jdk.internal.ref=ALL-UNNAMED",
        "-Duser.home=" + directory(),
        "-Drocketmq.home.dir=" + directory(),
        "-Dtls.test.mode.enable=false",
        "-Dtls.server.certPath=" + certificate(),
        "-Dtls.server.keyPath=" + certificate().resolveSibling("server.key"),
        "-cp",
        home + ":" + home + "/*",
        LAUNCHER,
        Integer.toString(nameServerPort));
  }

  @Override
  void probe() {
    requireIndexed();
    // Every broker registers a topic of its own name.
    requireRoute(brokerName);
    topics.forEach(this::requireRoute);
  }

  private void requireIndexed() {
    String info = RocketMqAdmin.call(brokerPort, RocketMqAdmin.GET_RUNTIME_INFO, Map.of(), "");
    if (!info.contains("\"dispatchBehindBytes\":\"0\"")) {
      throw new IllegalStateException("The broker's queues lag behind its log");
    }
  }

  private void requireRoute(String topic) {
    for (int port : nameServerPorts) {
      String route = RocketMqAdmin.call(port, RocketMqAdmin.GET_ROUTE, Map.of("topic", topic), "");
      if (!route.contains(brokerName)) {
        throw new IllegalStateException("The broker has not registered " + topic + " yet");
      }
    }
  }

  private void createUser() {
    RocketMqAdmin.call(
        brokerPort,
        RocketMqAdmin.CREATE_USER,
        Map.of("username", ACCESS_KEY),
        "{\"username\":\"%s\",\"password\":\"%s\",\"userType\":\"Normal\"}"
            .formatted(ACCESS_KEY, SECRET_KEY));
    RocketMqAdmin.call(
        brokerPort,
        RocketMqAdmin.CREATE_ACL,
        Map.of("subject", "User:" + ACCESS_KEY),
        """
        {"subject":"User:%s","policies":[{"policyType":"Custom","entries":[
          {"resource":"Topic:*","actions":["Pub","Sub"],"decision":"Allow"},
          {"resource":"Group:*","actions":["Sub"],"decision":"Allow"},
          {"resource":"Topic:denied-*","actions":["Pub","Sub"],"decision":"Deny"}]}]}
        """
            .formatted(ACCESS_KEY));
  }

  private static void install(Path home) {
    Maven.copyWithDependencies(
        home,
        "org.apache.rocketmq:rocketmq-namesrv:" + VERSION,
        "org.apache.rocketmq:rocketmq-broker:" + VERSION);
    Path services = home.resolve("META-INF/service");
    unchecked(
        () ->
            Files.writeString(
                Files.createDirectories(services).resolve("org.apache.rocketmq.store.ha.HAService"),
                LAUNCHER + "$NoSlaves"));
    Commands.compile(home, LAUNCHER + ".java", home);
  }

  /** Settings that differ from the default server's. */
  public static final class Builder {
    private final Map<String, String> properties = new HashMap<>();
    private final List<Integer> otherNameServerPorts = new ArrayList<>();
    private List<String> jvmOptions = Commands.QUICK_START_JVM;
    private boolean acl;

    private Builder() {}

    /** Sets a property of the broker. */
    public Builder property(String name, String value) {
      properties.put(name, value);
      return this;
    }

    /** Makes the broker require {@link #ACCESS_KEY} and {@link #SECRET_KEY}. */
    public Builder acl() {
      acl = true;
      return property("authenticationEnabled", "true")
          .property("authorizationEnabled", "true")
          .property(
              "authenticationMetadataProvider",
              AUTH + "authentication.provider.LocalAuthenticationMetadataProvider")
          .property(
              "authorizationMetadataProvider",
              AUTH + "authorization.provider.LocalAuthorizationMetadataProvider")
          .property(
              "initAuthenticationUser",
              "{\"username\":\"%s\",\"password\":\"%s\"}"
                  .formatted(RocketMqAdmin.USER, RocketMqAdmin.PASSWORD));
    }

    /**
     * Also registers the broker with the other server's name server, which then knows two brokers.
     */
    public Builder joining(RocketMqServer other) {
      otherNameServerPorts.add(other.nameServerPort);
      return this;
    }

    /** Replaces the JVM options, which by default favour a quick start over throughput. */
    public Builder jvmOptions(String... options) {
      jvmOptions = List.of(options);
      return this;
    }

    public RocketMqServer start() {
      RocketMqServer server = launch(new RocketMqServer(this));
      if (acl) {
        server.createUser();
      }
      return server;
    }
  }
}
