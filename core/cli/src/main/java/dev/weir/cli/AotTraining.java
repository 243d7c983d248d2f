package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.cli.training.TrainingBroker;
import dev.weir.cli.training.TrainingEndpoint;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.sqlite.util.LibraryLoaderUtil;

/**
 * The run from which the launcher makes its AOT cache. The cache holds the classes that this run
 * loads and the lambdas that it links, so it runs the common kinds of pipeline, against stand-ins
 * for their servers.
 */
final class AotTraining {
  /** Enough for each pipeline to be compiled into fused code. */
  private static final int RECORDS = 4_000;

  /** A magic byte, and the schema id 1. */
  private static final byte[] CONFLUENT_HEADER = {0, 0, 0, 0, 1};

  private static final Duration TIME_LIMIT = Duration.ofSeconds(30);

  /** What a pipeline into PostgreSQL needs once it is connected. */
  private static final Pattern POSTGRES_CLASS =
      Pattern.compile(
          "(org/postgresql/(copy|core|core/v3|jdbc|util)|dev/weir/jdbc(/client)?)/[\\w$]+\\.class");

  private final Terminal terminal = Terminal.ofProcess();
  private final Map<String, String> variables = new HashMap<>();

  private AotTraining() {}

  /**
   * Fills the current folder with files. It succeeds even if a part fails or hangs, as where no
   * socket may be opened, since the parts before that still make a useful cache.
   */
  static void main() throws InterruptedException {
    Thread.ofPlatform().start(new AotTraining()::run).join(TIME_LIMIT);
    System.exit(0);
  }

  private void run() {
    try {
      unpackSqlite();
      csvToSqlite();
      kafkaToClickHouse();
      csvToPostgres();
      loadPostgresClasses();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Otherwise the driver unpacks its native library at every start, and compares the copy. */
  private static void unpackSqlite() throws IOException {
    String name = LibraryLoaderUtil.getNativeLibName();
    Path copy = Files.createDirectory(Path.of("native")).resolve(name);
    String packed = LibraryLoaderUtil.getNativeLibResourcePath() + "/" + name;
    try (InputStream library = LibraryLoaderUtil.class.getResourceAsStream(packed)) {
      if (library != null) {
        Files.copy(library, copy);
      }
    }
  }

  private void csvToSqlite() throws IOException {
    String rows = resource("orders.csv");
    String firstOrder = rows.lines().toList().get(1) + "\n";
    Files.writeString(Path.of("orders.csv"), rows + firstOrder.repeat(RECORDS));
    weir("run", "csv-sqlite.yaml", "--json");
  }

  private void kafkaToClickHouse() throws IOException {
    String schema = resource("order.avsc");
    String order = resource("order.json");
    List<String> columns = resource("columns.txt").lines().toList();
    try (var broker = new TrainingBroker();
        var endpoint = new TrainingEndpoint(schema, columns)) {
      variables.put("BROKER", broker.address());
      variables.put("ENDPOINT", endpoint.url());
      broker.fill(confluentAvro(schema, order), RECORDS, "lz4");
      weir("run", "avro-clickhouse.yaml", "--listen=127.0.0.1:0");
      broker.fill(order.getBytes(UTF_8), RECORDS, "zstd");
      weir("run", "json-clickhouse.yaml", "--json");
    }
  }

  /** Gets as far as a refused connection: a stand-in would have to answer catalog queries. */
  private void csvToPostgres() throws IOException {
    try (Socket notListening = new Socket()) {
      notListening.bind(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0));
      variables.put("PORT", Integer.toString(notListening.getLocalPort()));
      weir("validate", "csv-postgres.yaml", "--connect");
    }
  }

  private static void loadPostgresClasses() throws IOException {
    for (String jar : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (jar.endsWith(".jar")) {
        try (ZipFile entries = new ZipFile(jar)) {
          entries.stream()
              .map(ZipEntry::getName)
              .filter(POSTGRES_CLASS.asMatchPredicate())
              .forEach(AotTraining::load);
        }
      }
    }
  }

  private void weir(String command, String pipeline, String option) throws IOException {
    Files.writeString(Path.of(pipeline), resource(pipeline));
    Weir.execute(terminal, variables, command, pipeline, option);
  }

  private static void load(String classFile) {
    String name = classFile.replace(".class", "").replace('/', '.');
    Class.forName(AotTraining.class.getModule(), name);
  }

  private static byte[] confluentAvro(String schemaText, String json) throws IOException {
    Schema schema = new Schema.Parser().parse(schemaText);
    Object order =
        new GenericDatumReader<>(schema).read(null, DecoderFactory.get().jsonDecoder(schema, json));
    ByteArrayOutputStream payload = new ByteArrayOutputStream();
    payload.writeBytes(CONFLUENT_HEADER);
    new GenericDatumWriter<>(schema)
        .write(order, EncoderFactory.get().directBinaryEncoder(payload, null));
    return payload.toByteArray();
  }

  private static String resource(String name) throws IOException {
    try (InputStream content = AotTraining.class.getResourceAsStream("training/" + name)) {
      return new String(requireNonNull(content).readAllBytes(), UTF_8);
    }
  }
}
