package dev.weir.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoClient;
import com.mongodb.client.model.Filters;
import dev.weir.testservers.MongoServer;
import dev.weir.testservers.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.Document;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The weir command mirrors two tables through outages and crashes, while one is being written. */
@Tag("at-least-once")
@Tag("mongodb")
final class PostgresToMongoIT {
  private static final int ROWS = Integer.getInteger("weir.mirror.rows", 400);
  private static final long FIRST_WAIT_MILLIS = Long.getLong("weir.mirror.delay", 100);
  private static final Pattern WAIT = Pattern.compile("retry \\d+ of (\\w+) in ([\\d.]+) s");

  private final PostgresServer postgres = PostgresServer.start();
  private final MongoServer mongo = MongoServer.start();
  private final MongoClient client = mongo.connect();

  @AfterEach
  void stopServers() {
    client.close();
    mongo.close();
    postgres.close();
  }

  @Test
  @Timeout(600)
  void collectionsEqualTheirTablesAfterOutagesAndCrashes(@TempDir Path home) throws Exception {
    postgres.query(
        """
        CREATE TABLE accounts (id int PRIMARY KEY, balance numeric(12, 2), notes text);
        ALTER TABLE accounts ALTER notes SET STORAGE EXTERNAL;
        INSERT INTO accounts SELECT i, 0, repeat(md5(i::text), CASE i %% 5 WHEN 0 THEN 100 ELSE 1 END)
          FROM generate_series(1, %d) i;
        CREATE TABLE archive (LIKE accounts INCLUDING ALL)
        """
            .formatted(ROWS));
    Path file = writePipeline(home);
    PipelineProcess weir;
    try (RandomWrites writes = new RandomWrites(postgres, ROWS)) {
      failWritesSoon("accounts");
      killPartWay(start(file), "accounts", ROWS / 2);
      postgres.query("DELETE FROM accounts WHERE id < 20");

      failWritesSoon("archive");

      try (PipelineProcess second = start(file)) {
        // By then its snapshot has begun, so the rows come as one transaction.
        second.awaitStatus("running");
        postgres.query(
            "INSERT INTO archive SELECT i, i, '' FROM generate_series(1, " + ROWS + ") i");
        killPartWay(second, "archive", ROWS);
      }

      weir = start(file);
      try {
        awaitCaughtUp(-1);
        rideOut(weir, "source", postgres::stop, postgres::restart);
        writes.awaitMore();
        rideOut(weir, "sink", mongo::kill, mongo::restart);
        writes.awaitMore();
      } catch (Exception | AssertionError e) {
        weir.close();
        throw e;
      }
    }

    try (weir) {
      awaitCaughtUp(-2);
      assertThat(weir.terminate()).as(weir.output()).isZero();
      assertThat(weir.output()).contains("errors 0");
    }
    for (String table : List.of("accounts", "archive")) {
      assertThat(mongo.documents("shop", table).stream().map(PostgresToMongoIT::lineOf).toList())
          .isEqualTo(postgres.query("SELECT id, balance, notes FROM " + table + " ORDER BY id"));
    }
  }

  private Path writePipeline(Path home) throws IOException {
    return Files.writeString(
        home.resolve("mirror.yaml"),
        """
        source:
          postgres: { url: "%s", user: %s, password: %s, tables: [accounts, archive] }
        sink:
          mongodb:
            url: %s
            database: shop
            connect_timeout: 1s
            batch: { max_rows: 40, linger: 200ms }
        checkpoint: { interval: 200ms }
        retry: { max_attempts: 1 }
        recovery: { min_delay: %dms, max_delay: %dms, max_retries_window: 1ms }
        """
            .formatted(
                postgres.url(),
                PostgresServer.USER,
                PostgresServer.PASSWORD,
                mongo.urlWithCredentials(),
                FIRST_WAIT_MILLIS,
                10 * FIRST_WAIT_MILLIS));
  }

  private static PipelineProcess start(Path file) throws IOException {
    return PipelineProcess.ofFile(file, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
  }

  /**
   * Fails all writes to a collection after the next two, so that the kill always finds work
   * unfinished.
   */
  private void failWritesSoon(String collection) {
    Document what =
        new Document("failCommands", List.of("insert", "update"))
            .append("namespace", "shop." + collection)
            .append("closeConnection", true);
    setFailPoint(new Document("skip", 2), what);
  }

  private void setFailPoint(Object mode, Document data) {
    client
        .getDatabase("admin")
        .runCommand(
            new Document("configureFailPoint", "failCommand")
                .append("mode", mode)
                .append("data", data));
  }

  private void killPartWay(PipelineProcess weir, String collection, long fewerThan)
      throws Exception {
    try (weir) {
      Waits.await("a part of " + collection).until(() -> count(collection) > 0);
      weir.awaitStatus("recovering");
      weir.kill();
    }
    assertThat(count(collection)).isLessThan(fewerThan);
    setFailPoint("off", new Document());
  }

  private void rideOut(PipelineProcess weir, String stage, Runnable stop, Runnable restart)
      throws Exception {
    weir.awaitStatus("running");
    int earlier = waitsOf(weir, stage).size();
    long startNanos = System.nanoTime();
    stop.run();
    Waits.await("four waits").until(() -> waitsOf(weir, stage).size() >= earlier + 4);
    assertThat(weir.probes.status()).isEqualTo("recovering");
    assertThat(waitsOf(weir, stage).subList(earlier, earlier + 4))
        .isEqualTo(Stream.of(1, 2, 4, 8).map(factor -> factor * FIRST_WAIT_MILLIS).toList());
    assertThat(Duration.ofNanos(System.nanoTime() - startNanos).toMillis())
        .isGreaterThanOrEqualTo((1 + 2 + 4) * FIRST_WAIT_MILLIS);
    restart.run();
    weir.awaitStatus("running");
  }

  private static List<Long> waitsOf(PipelineProcess weir, String stage) throws IOException {
    return WAIT.matcher(weir.output())
        .results()
        .filter(wait -> wait.group(1).equals(stage))
        .map(wait -> Math.round(1_000 * Double.parseDouble(wait.group(2))))
        .toList();
  }

  /**
   * Inserts a marker row and waits for it. Changes arrive in order, so all earlier ones have then
   * arrived.
   */
  private void awaitCaughtUp(int markerId) {
    postgres.query("INSERT INTO archive VALUES (" + markerId + ", 0, 'marker')");
    Waits.await("the marker")
        .until(
            () ->
                client
                        .getDatabase("shop")
                        .getCollection("archive")
                        .countDocuments(Filters.eq("_id", markerId))
                    > 0);
  }

  private long count(String collection) {
    return client.getDatabase("shop").getCollection(collection).countDocuments();
  }

  private static String lineOf(BsonDocument document) {
    return document.getNumber("_id").longValue()
        + "|"
        + document.getDecimal128("balance").getValue()
        + "|"
        + document.getString("notes").getValue();
  }
}
