package dev.weir.testservers;

import static dev.weir.testservers.Commands.unchecked;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.MongoException;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.bson.BsonDocument;
import org.bson.Document;
import org.bson.UuidRepresentation;

/**
 * A real standalone MongoDB. It requires a password, accepts TLS and plain connections on one port,
 * and supports fail points. conda-forge builds it for x86-64 only, so other machines emulate it.
 */
public final class MongoServer extends Server {
  public static final String USER = "weir";
  public static final String PASSWORD = "weir-test";

  private static final String VERSION = "8.3.7";
  private static final SharedServer<MongoServer> SHARED = new SharedServer<>(MongoServer::start);

  private final int port = Ports.free();

  private MongoServer() {}

  /** Starts a server of the caller's own. */
  public static MongoServer start() {
    MongoServer server = launch(new MongoServer());
    // A server that has no user yet lets a local client make the first.
    server.onAdmin(
        new Document("createUser", USER)
            .append("pwd", PASSWORD)
            .append("roles", List.of("root"))
            .append("writeConcern", new Document("j", true)));
    return server;
  }

  /** This JVM's shared server. */
  public static MongoServer shared() {
    return SHARED.get();
  }

  public int port() {
    return port;
  }

  /** The connection string, with no credentials and no database. */
  public String url() {
    return "mongodb://" + Ports.HOST + ":" + port;
  }

  /** The connection string of the superuser, with no database. */
  public String urlWithCredentials() {
    return url().replace("//", "//" + USER + ":" + PASSWORD + "@");
  }

  public TestCertificate certificate() {
    return TestCertificate.in(directory());
  }

  /** A new client of the superuser, for the caller to close. */
  public MongoClient connect() {
    return client(urlWithCredentials());
  }

  /** All documents of a collection, in the order of their {@code _id}. */
  public List<BsonDocument> documents(String database, String collection) {
    return ask(
        urlWithCredentials(),
        client ->
            client
                .getDatabase(database)
                .getCollection(collection, BsonDocument.class)
                .find()
                .sort(new Document("_id", 1))
                .into(new ArrayList<>()));
  }

  @Override
  void prepare() {
    unchecked(() -> Files.createDirectory(directory().resolve("data")));
    TestCertificate files = TestCertificate.create(directory());
    writeFile(
        "server-key.pem",
        unchecked(() -> Files.readString(files.keyPem()) + Files.readString(files.pem())));
  }

  @Override
  List<String> command() {
    Path home = Cache.install("mongodb-" + VERSION, MongoServer::install).resolve("env");
    return Emulation.command(
        home.resolve("x86_64-conda-linux-gnu/sysroot"),
        home.resolve("bin/mongod"),
        "--dbpath=data",
        "--bind_ip=" + Ports.HOST,
        "--port=" + port,
        "--nounixsocket",
        "--auth",
        "--tlsMode=allowTLS",
        "--tlsCertificateKeyFile=server-key.pem",
        "--tlsCAFile=" + certificate().pem(),
        "--tlsAllowConnectionsWithoutCertificates",
        "--wiredTigerCacheSizeGB=0.25",
        "--setParameter=enableTestCommands=1",
        "--setParameter=diagnosticDataCollectionEnabled=false");
  }

  @Override
  void probe() {
    onAdmin(new Document("ping", 1));
  }

  private void onAdmin(Document command) {
    ask(url(), client -> client.getDatabase("admin").runCommand(command));
  }

  private static <T> T ask(String url, Function<MongoClient, T> question) {
    try (MongoClient client = client(url)) {
      return question.apply(client);
    } catch (MongoException e) {
      throw new IllegalStateException(e);
    }
  }

  private static MongoClient client(String url) {
    return MongoClients.create(
        MongoClientSettings.builder()
            .applyConnectionString(new ConnectionString(url))
            .applyToClusterSettings(cluster -> cluster.serverSelectionTimeout(20, SECONDS))
            .uuidRepresentation(UuidRepresentation.STANDARD)
            .build());
  }

  private static void install(Path home) {
    Commands.run(
        home,
        "sh",
        "-c",
        """
        command -v micromamba >/dev/null || {
          echo 'The MongoDB tests need micromamba on the PATH: see docs/testing.md.'
          exit 1
        }
        CONDA_OVERRIDE_GLIBC=2.36 micromamba create --yes --quiet --prefix "$PWD/env" \
          --platform linux-64 --override-channels --channel conda-forge mongodb=%s %s
        """
            .formatted(VERSION, Emulation.IS_NEEDED ? "sysroot_linux-64" : ""));
  }
}
