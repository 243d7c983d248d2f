package dev.weir.testservers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/**
 * A real schema registry (Apicurio), through its Confluent-compatible API.
 *
 * <p>Schema references work. Basic authentication does not: Apicurio hands that to an OpenID
 * Connect server, and here ignores credentials. Schemas are held in memory, so {@link #restart}
 * forgets them; {@link #freeze} gives an outage that keeps them. Compatibility is not checked.
 */
public final class SchemaRegistryServer extends Server {
  private static final String VERSION = "2.3.1.Final";
  private static final SharedServer<SchemaRegistryServer> SHARED =
      new SharedServer<>(SchemaRegistryServer::start);

  private final int port = Ports.free();

  private SchemaRegistryServer() {}

  /** Starts a server of the caller's own. */
  public static SchemaRegistryServer start() {
    return launch(new SchemaRegistryServer());
  }

  /** This JVM's shared server. */
  public static SchemaRegistryServer shared() {
    return SHARED.get();
  }

  /** The root of the Confluent-compatible API, with no trailing slash. */
  public String url() {
    return "http://" + Ports.HOST + ":" + port + "/apis/ccompat/v6";
  }

  /** Registers an Avro schema as a subject's next version, and returns the schema's id. */
  public int register(String subject, String schema, Reference... references) {
    String path =
        "/subjects/" + URLEncoder.encode(subject, UTF_8).replace("+", "%20") + "/versions";
    JsonMapper json = JsonMapper.shared();
    String request = json.writeValueAsString(Map.of("schema", schema, "references", references));
    String reply = Http.post(url() + path, "application/vnd.schemaregistry.v1+json", request);
    return json.readTree(reply).required("id").asInt();
  }

  @Override
  List<String> command() {
    String archive = "io.apicurio:apicurio-registry-app:" + VERSION + ":tar.gz:all";
    Path home = Cache.install("apicurio-" + VERSION, folder -> Maven.unpack(folder, archive));
    return Commands.java(
        Commands.QUICK_START_JVM,
        "-Dquarkus.http.host=" + Ports.HOST,
        "-Dquarkus.http.port=" + port,
        "-Dquarkus.log.level=WARN",
        "-Djava.io.tmpdir=" + directory(),
        "-jar",
        home.resolve("apicurio-registry-app-" + VERSION + "-runner.jar").toString());
  }

  @Override
  void probe() {
    Http.get(url() + "/subjects");
  }

  /**
   * A type that a schema uses and another subject defines.
   *
   * @param name the type's full name
   * @param subject the subject that defines it
   * @param version that subject's version, from 1
   */
  public record Reference(String name, String subject, int version) {}
}
