package dev.weir.mongodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoDatabase;
import dev.weir.api.Secret;
import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.net.ClientTls;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Row;
import dev.weir.mongodb.MongoSettings.Timestamps;
import dev.weir.testkit.DrivenSink;
import dev.weir.testkit.SinkContract;
import dev.weir.testkit.TestContext;
import dev.weir.testservers.MongoServer;
import dev.weir.testservers.TestCertificate;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import org.bson.BsonDocument;
import org.bson.Document;
import org.bson.types.Binary;
import org.bson.types.Decimal128;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("mongodb")
final class MongoSinkIT extends SinkContract {
  private static final MongoServer SERVER = MongoServer.start();
  private static final MongoClient CLIENT = SERVER.connect();
  private static final MongoDatabase SHOP = CLIENT.getDatabase("shop");

  private final String collection = "c" + UUID.randomUUID();
  @TempDir private Path state;

  @AfterAll
  static void stopServer() {
    CLIENT.close();
    SERVER.close();
  }

  @Override
  protected Sink emptySink() {
    validate("{id: {$ne: -1}}");
    return new MongoSink(settings().timestamps(Timestamps.TEXT).build());
  }

  @Override
  protected List<Row> stored() {
    return SHOP.getCollection(collection)
        .find()
        .map(document -> ((Row) plain(document)).without("_id"))
        .into(new ArrayList<>());
  }

  private static Object plain(Object value) {
    return switch (value) {
      case Document document -> {
        document.replaceAll((_, each) -> plain(each));
        yield Row.copyOf(document);
      }
      case Binary bytes -> bytes.getData();
      case Decimal128 number -> number.bigDecimalValue();
      case null, default -> value;
    };
  }

  @Override
  protected boolean deduplicates() {
    return true;
  }

  @Override
  protected boolean rejects() {
    return true;
  }

  @Test
  void storedKeysAreFoundAndOneOfAnotherNumberTypeIsNotMissed() {
    List<Row> rows = List.of(Row.of("a", 1L, "b", "x"), Row.of("a", 2L, "b", "x"));

    try (DrivenSink<Row> sink = open(settings().key(List.of("a", "b")))) {
      assertThat(sink.mayOverwrite(rows)).isEmpty();
      assertThat(sink.deliver(rows.subList(1, 2))).isEmpty();
      assertThat(sink.mayOverwrite(rows)).containsExactly(1);
      SHOP.getCollection(collection).insertOne(Document.parse("{_id: {a: 1.0, b: 'x'}}"));
      assertThat(sink.mayOverwrite(rows)).containsExactly(0, 1);
    }
  }

  @Test
  @Tag("exact-values")
  void valuesHaveBsonsOwnTypes() {
    Row row =
        Row.of("_id", 1L, "big", BigInteger.TWO.pow(64), "amount", new BigDecimal("12.30"))
            .with("bytes", new byte[] {1, 2})
            .with("uuid", UUID.fromString("00112233-4455-6677-8899-aabbccddeeff"))
            .with("at", Instant.parse("1969-12-31T23:59:59.999Z"))
            .with("local", LocalDateTime.parse("2023-11-14T22:13:20.123"))
            .with("day", LocalDate.parse("2024-02-29"))
            .with("time", LocalTime.parse("10:15"))
            .with("nested", Row.of("a.b", Arrays.asList(1.5, null), "map", Map.of(7L, "x")));
    assertThat(deliver(settings(), row)).isEmpty();
    assertDocuments(
        """
        {_id: NumberLong(1), big: NumberDecimal('18446744073709551616'),
         amount: NumberDecimal('12.30'), bytes: BinData(0, 'AQI='),
         uuid: {$uuid: '00112233-4455-6677-8899-aabbccddeeff'}, at: {$date: -1},
         local: {$date: 1700000000123}, day: {$date: '2024-02-29T00:00:00Z'}, time: '10:15:00',
         nested: {'a.b': [1.5, null], map: {'7': 'x'}}}""");
  }

  @Test
  @Tag("exact-values")
  void whatBsonCannotHoldIsOneErrorEach() {
    Map<Integer, WeirException> rejected =
        deliver(
            settings(),
            Row.of("v", Instant.ofEpochSecond(1, 1_000)),
            Row.of("v", Instant.ofEpochSecond(Instant.MAX.getEpochSecond())),
            Row.of("v", new BigDecimal("1" + "0".repeat(33) + "1")),
            Row.of("v", "\ud800"),
            Row.of("v", new byte[16 << 20]),
            Row.of("$key", 1L),
            Row.of("a\0", 1L),
            Row.of("_id", "good"));
    assertThat(rejected).containsOnlyKeys(0, 1, 2, 3, 4, 5, 6);
    assertThat(rejected.values()).allMatch(e -> e.descriptor().equals(Errors.VALUE_INVALID));
    assertDocuments("{_id: 'good'}");
  }

  @Test
  void finerDigitsAreDroppedOnRequestButNeverFromAKey() {
    Instant fine = Instant.ofEpochSecond(1, 2_999_000);
    var settings = settings().timestamps(Timestamps.MILLIS).key(List.of("k"));
    assertThat(deliver(settings, Row.of("k", "a", "at", fine), Row.of("k", fine)))
        .containsOnlyKeys(1);
    assertDocuments("{_id: 'a', k: 'a', at: {$date: 1002}}");
  }

  @Test
  @Tag("at-least-once")
  void threeVersionsAndTheirReplayEndAsTheLast() {
    Row[] versions = {
      Row.of("a", "x", "b", "y", "v", "1", "gone", true),
      Row.of("b", "y", "a", "x", "v", "2"),
      Row.of("a", "x", "b", "y", "v", "3")
    };
    for (int run = 0; run < 2; run++) {
      assertThat(deliver(settings().key(List.of("a", "b")), versions)).isEmpty();
      assertDocuments("{_id: {a: 'x', b: 'y'}, a: 'x', b: 'y', v: '3'}");
    }
  }

  @Test
  void aSinkWithAKeySaysThatAReplayMayOverwrite() {
    MongoSink keyed = new MongoSink(settings().key(List.of("id")).build());
    try (var connection = keyed.connect(new TestContext(state))) {
      assertThat(connection.replacesByKey()).isTrue();
    }
  }

  @Test
  void aKeyThatLooksLikeAnOperatorMatchesNothingElse() {
    Map<Integer, WeirException> rejected =
        deliver(
            settings().key(List.of("k")),
            Row.of("k", "a"),
            Row.of("k", Row.of("$ne", "b")),
            Row.of("k", List.of("a")),
            Row.of("other", 1L),
            Row.of("k", "a", "_id", "b"));
    assertThat(rejected).containsOnlyKeys(1, 2, 3, 4);
    assertDocuments("{_id: 'a', k: 'a'}");
  }

  @Test
  @Tag("one-bad-row")
  void validatorAndUniqueIndexRejectSingleUpserts() {
    validate("{id: {$ne: 150}}");
    SHOP.runCommand(
        Document.parse(
            "{createIndexes: '%s', indexes: [{key: {mail: 1}, name: 'mail', unique: true}]}"
                .formatted(collection)));
    Row[] rows =
        LongStream.range(0, 200)
            .mapToObj(id -> Row.of("id", id, "mail", "private" + (id == 3 || id == 4 ? 0 : id)))
            .toArray(Row[]::new);
    Map<Integer, WeirException> rejected = deliver(settings().key(List.of("id")), rows);
    assertThat(rejected).containsOnlyKeys(3, 4, 150);
    assertThat(rejected.get(3).field(ErrorField.SERVER_CODE)).isEqualTo("11000");
    assertThat(rejected.get(3).render(true)).doesNotContain("private");
    assertThat(SHOP.getCollection(collection).countDocuments()).isEqualTo(197);
  }

  @Test
  void anInsertNeverReplacesAnotherDocument() {
    assertThat(deliver(settings(), Row.of("_id", "a", "v", "1"), Row.of("_id", "a", "v", "2")))
        .containsOnlyKeys(1);
    assertDocuments("{_id: 'a', v: '1'}");
  }

  @Test
  @Tag("outage-is-not-bad-data")
  void faultsOfTheServerAreRetriedAndStoreEachRowOnce() {
    Map<String, ErrorDescriptor> faults =
        Map.of(
            "errorCode: 10107", Errors.NOT_LEADER,
            "closeConnection: true", Errors.CONNECTION_FAILED,
            "writeConcernError: {code: 64, errmsg: 'x'}", MongoErrors.WRITE_UNCONFIRMED);
    try (DrivenSink<Row> sink = open(settings())) {
      Block block = sink.seal(List.of(Row.of("v", 1L)));
      faults.forEach(
          (fault, meaning) -> {
            failOnce("insert", fault);
            assertThat(failureOf(() -> sink.write(block, "token")).descriptor()).isEqualTo(meaning);
          });
      assertThat(sink.write(block, "token")).isEqualTo(WriteResult.WRITTEN);
    }
    assertThat(SHOP.getCollection(collection).countDocuments()).isEqualTo(1);
  }

  @Test
  void aWriteThatWasGivenUpHoldsBackTheNext() {
    var settings = settings().key(List.of("_id")).requestTimeout(Duration.ofSeconds(4));
    try (DrivenSink<Row> sink = open(settings)) {
      Block block = sink.seal(List.of(Row.of("_id", "a")));
      onAdmin("{configureFailPoint: 'hangDuringBatchUpdate', mode: 'alwaysOn'}");
      try {
        assertThat(failureOf(() -> sink.write(block)).descriptor())
            .isEqualTo(Errors.RESPONSE_TIMEOUT);
        assertThat(failureOf(() -> sink.write(block)).descriptor())
            .isEqualTo(MongoErrors.WRITE_STILL_RUNNING);
      } finally {
        onAdmin("{configureFailPoint: 'hangDuringBatchUpdate', mode: 'off'}");
      }
    }
  }

  @Test
  @Tag("at-least-once")
  void whereWritesCannotBeListedTheServerEndsOneThatWasGivenUp() throws InterruptedException {
    var settings = settings().key(List.of("_id")).requestTimeout(Duration.ofSeconds(4));
    try (DrivenSink<Row> sink = open(settings)) {
      Block old = sink.seal(List.of(Row.of("_id", "old")));
      Block next = sink.seal(List.of(Row.of("_id", "new")));
      onAdmin("{configureFailPoint: 'hangDuringBatchUpdate', mode: 'alwaysOn'}");
      try {
        failOnce("aggregate", "errorCode: 13");
        assertThat(failureOf(() -> sink.write(old)).descriptor())
            .isEqualTo(Errors.RESPONSE_TIMEOUT);
        Thread.sleep(WriteFence.MARGIN.multipliedBy(2));
      } finally {
        onAdmin("{configureFailPoint: 'hangDuringBatchUpdate', mode: 'off'}");
      }

      failOnce("aggregate", "errorCode: 13");
      assertThat(sink.write(next)).isEqualTo(WriteResult.WRITTEN);
    }
    await().atMost(Duration.ofMinutes(1)).until(() -> writesUnderWay() == 0);
    assertDocuments("{_id: 'new'}");
  }

  @Test
  void whereWritesCannotBeListedTheNextWaitsForTheTimeLimit() {
    try (DrivenSink<Row> sink = open(settings().requestTimeout(Duration.ofHours(1)))) {
      Block block = sink.seal(List.of(Row.of("v", 1L)));
      failOnce("insert", "closeConnection: true");
      assertThat(failureOf(() -> sink.write(block)).descriptor())
          .isEqualTo(Errors.CONNECTION_FAILED);

      // The code with which Atlas refuses what a tier lacks.
      failOnce("aggregate", "errorCode: 8000");
      WeirException waiting = failureOf(() -> sink.write(block));

      assertThat(waiting.descriptor()).isEqualTo(MongoErrors.WRITE_STILL_RUNNING);
      assertThat(waiting.retryAfter()).isGreaterThan(Duration.ofMinutes(50));
    }
  }

  @Test
  void aNameLikeATemplateIsRefused() {
    assertThat(failureOf(() -> settings().collection("ev_{{type}}").build()))
        .hasMessageContainingAll("setting: collection", "with when");
    assertThat(failureOf(() -> settings().database("logs_%Y").build()))
        .hasMessageContaining("setting: database");
  }

  @Test
  void aFrozenServerTimesOutEvenWhileABatchIsBeingSent() {
    try (DrivenSink<Row> sink = open(settings().requestTimeout(Duration.ofSeconds(4)))) {
      Block block = sink.seal(List.of(Row.of("v", new byte[15 << 20])));
      SERVER.freeze();
      try {
        assertThat(failureOf(() -> sink.write(block)).descriptor())
            .isEqualTo(Errors.RESPONSE_TIMEOUT);
      } finally {
        SERVER.thaw();
      }
    }
  }

  @Test
  @Tag("safe-output")
  void credentialsAreCheckedAtStartAndReadAgainAfterAFailure() {
    SHOP.runCommand(Document.parse("{createUser: 'app', pwd: 'first-one', roles: ['readWrite']}"));
    AtomicReference<String> password = new AtomicReference<>("wrong-one");
    var settings = settings().url(SERVER.url());
    assertThat(failureOf(() -> open(settings)).descriptor()).isEqualTo(Errors.PERMISSION_DENIED);
    settings.user("app").authDatabase("shop").password(Secret.from(password::get));
    WeirException refused = failureOf(() -> open(settings));
    assertThat(refused.descriptor()).isEqualTo(Errors.CREDENTIALS_INVALID);
    assertThat(refused.render(true)).doesNotContain("wrong-one");

    password.set("first-one");
    try (DrivenSink<Row> sink = open(settings)) {
      SHOP.runCommand(Document.parse("{updateUser: 'app', pwd: 'second-one'}"));
      password.set("second-one");
      failOnce("insert", "closeConnection: true");
      Block block = sink.seal(List.of(Row.of("_id", "a")));
      assertThat(failureOf(() -> sink.write(block))).isNotNull();
      assertThat(sink.write(block)).isEqualTo(WriteResult.WRITTEN);
    }
  }

  @Test
  void tlsTrustsOnlyTheGivenCertificates() {
    var trusting = settings().tls(ClientTls.trusting(SERVER.certificate().pem()));
    assertThat(deliver(trusting, Row.of("_id", "a"))).isEmpty();
    var wary =
        settings()
            .tls(ClientTls.trusting(TestCertificate.create(state).pem()))
            .connectTimeout(Duration.ofSeconds(3));
    assertThat(failureOf(() -> open(wary))).hasMessageContaining("TLS handshake");
  }

  @Test
  @Tag("safe-output")
  void aBadUrlIsRefusedWithoutBeingShown() {
    for (String url :
        List.of(SERVER.url().replace("//", "//u:hun@ter2@"), SERVER.url() + "/?w=0")) {
      WeirException refused = failureOf(() -> open(settings().url(url)));
      assertThat(refused.descriptor()).isEqualTo(Errors.CONFIGURATION_INVALID);
      assertThat(refused.render(true)).doesNotContain("ter2");
    }
  }

  private MongoSettings.Builder settings() {
    return MongoSettings.builder()
        .url(SERVER.urlWithCredentials())
        .database("shop")
        .collection(collection)
        .connectTimeout(Duration.ofSeconds(60));
  }

  private DrivenSink<Row> open(MongoSettings.Builder settings) {
    return new DrivenSink<>(new MongoSink(settings.build()), Row.class, state);
  }

  private Map<Integer, WeirException> deliver(MongoSettings.Builder settings, Row... rows) {
    try (DrivenSink<Row> sink = open(settings)) {
      return sink.deliver(List.of(rows));
    }
  }

  private void validate(String rule) {
    SHOP.runCommand(new Document("create", collection).append("validator", Document.parse(rule)));
  }

  private void assertDocuments(String... json) {
    assertThat(SHOP.getCollection(collection, BsonDocument.class).find())
        .containsExactlyElementsOf(Arrays.stream(json).map(BsonDocument::parse).toList());
  }

  private int writesUnderWay() {
    Document query =
        new Document("currentOp", 1).append("op", "update").append("ns", "shop." + collection);
    return CLIENT.getDatabase("admin").runCommand(query).getList("inprog", Document.class).size();
  }

  private static void failOnce(String command, String fault) {
    onAdmin(
        "{configureFailPoint: 'failCommand', mode: {times: 1}, data: {failCommands: ['%s'], %s}}"
            .formatted(command, fault));
  }

  private static void onAdmin(String command) {
    CLIENT.getDatabase("admin").runCommand(Document.parse(command));
  }

  private static WeirException failureOf(Runnable action) {
    return catchThrowableOfType(WeirException.class, action::run);
  }
}
