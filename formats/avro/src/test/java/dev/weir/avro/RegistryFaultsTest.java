package dev.weir.avro;

import static dev.weir.avro.AvroDriver.failure;
import static dev.weir.avro.AvroDriver.holding;
import static dev.weir.avro.AvroDriver.payload;
import static dev.weir.avro.FakeRegistry.reply;
import static dev.weir.avro.FakeRegistry.schemaReply;
import static dev.weir.avro.Wire.framed;
import static dev.weir.avro.Wire.wire;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.Secret;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.InputSchema;
import dev.weir.api.source.Payload;
import dev.weir.api.type.Row;
import dev.weir.testservers.Ports;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("outage-is-not-bad-data")
final class RegistryFaultsTest {
  private static final ObjectNode SCHEMA = schemaReply(holding("'int'"));
  private static final Wire FIVE = framed(1).numbers(5);

  @Test
  void eachFailedFetchIsThrownOnceAndThenTheRecordIsDecoded() {
    AtomicInteger outages = new AtomicInteger(2);
    try (FakeRegistry registry =
            new FakeRegistry(
                call -> reply(call, outages.getAndDecrement() > 0 ? 503 : 200, SCHEMA));
        AvroDriver<Row> reading = open(registry.url())) {
      failure(Errors.CONNECTION_FAILED, () -> reading.decode(FIVE));
      failure(Errors.CONNECTION_FAILED, () -> reading.decode(FIVE));

      assertThat(reading.decode(FIVE)).isEqualTo(Row.of("v", 5L));
      assertThat(reading.decode(FIVE)).isEqualTo(Row.of("v", 5L));
      assertThat(registry.requests()).isEqualTo(3);
    }
  }

  @ParameterizedTest
  @Tag("safe-output")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          401 | {"error_code":401}          | auth.credentials.invalid
          403 | {"error_code":40301}        | auth.permission.denied
          404 | <h1>Not found</h1>          | route.topic.not_found
          404 | ''                          | route.topic.not_found
          404 | {"error_code":404}          | route.topic.not_found
          200 | <h1>Sign in</h1>            | route.topic.not_found
          200 | {}                          | route.topic.not_found
          429 | {}                          | transport.admission.queue_saturated
          500 | {"error_code":40403}        | transport.connection.failed
          504 | {}                          | transport.response.timeout
          200 | {"id":1,"schema":"not Avro"} | core.schema.mismatch
          """)
  void aReplyHasTheSameCodeAtStartAndLater(int status, String body, String code) {
    try (FakeRegistry registry = FakeRegistry.answering(status, body)) {
      String url = registry.url().replace("//", "//ada:hunter2@");
      try (AvroDriver<Row> reading = open(url)) {
        for (Runnable use : List.<Runnable>of(() -> open(url, "t"), () -> reading.decode(FIVE))) {
          assertThatThrownBy(use::run)
              .isInstanceOfSatisfying(
                  WeirException.class,
                  error -> {
                    assertThat(error.code()).isEqualTo(code);
                    assertThat(error.explain(ErrorField.Visibility.RECORD_CONTENT))
                        .contains("server: 127.0.0.1:")
                        .doesNotContain("hunter2");
                  });
        }
      }
    }
  }

  @Test
  void aRegistryThatIsDownIsAnOutage() {
    failure(Errors.CONNECTION_FAILED, () -> open("http://127.0.0.1:" + Ports.free(), "topic"));
  }

  @Test
  void credentialsComeFromTheUrlOrFromASecretThatCanChange() {
    AtomicReference<String> password = new AtomicReference<>("old");
    try (FakeRegistry registry =
        new FakeRegistry(
            call -> {
              String given = call.getRequestHeaders().getFirst("Authorization");
              call.getResponseHeaders().add("WWW-Authenticate", "Basic realm=\"schemas\"");
              reply(call, "Basic YWRhOmEvYg==".equals(given) ? 200 : 401, SCHEMA);
            })) {
      AvroSettings.Builder settings = AvroSettings.builder().registry(registry.url());
      settings.user("ada").password(Secret.from(password::get));
      try (AvroDriver<Row> inUrl = open(registry.url().replace("//", "//ada:a%2Fb@"));
          AvroDriver<Row> inSecret = new AvroDriver<>(Avro.of(settings.build(), Row.class))) {
        assertThat(inUrl.decode(FIVE)).isEqualTo(Row.of("v", 5L));
        failure(Errors.CREDENTIALS_INVALID, () -> inSecret.decode(FIVE));
        password.set("a/b");
        assertThat(inSecret.decode(FIVE)).isEqualTo(Row.of("v", 5L));
      }
    }
  }

  @Test
  @Tag("safe-output")
  void aRedirectIsNotFollowed() {
    try (FakeRegistry elsewhere = FakeRegistry.answering(200, SCHEMA.toString());
        FakeRegistry registry =
            new FakeRegistry(
                call -> {
                  call.getResponseHeaders().add("Location", elsewhere.url());
                  reply(call, 302, "");
                })) {
      String url = registry.url().replace("//", "//ada:hunter2@");

      assertThat(failure(Errors.NOT_FOUND, () -> open(url, "t"))).hasMessageContaining("redirect");
      assertThat(elsewhere.requests()).isZero();
    }
  }

  @Test
  @Tag("bounded-memory")
  void aReplyWithoutEndIsCutOffBySizeOrByTime() {
    try (FakeRegistry flood = endless(65_536, Duration.ZERO);
        FakeRegistry trickle = endless(1, Duration.ofMillis(10))) {
      AvroSettings impatient =
          AvroSettings.builder().registry(trickle.url()).timeout(Duration.ofMillis(300)).build();

      assertThat(failure(Errors.SCHEMA_MISMATCH, () -> open(flood.url(), "t")))
          .hasMessageContaining("4 MiB");
      failure(Errors.RESPONSE_TIMEOUT, () -> new AvroDriver<>(Avro.of(impatient, Row.class), "t"));
    }
  }

  @Test
  void referencesWithoutEndAreRefused() {
    AtomicInteger version = new AtomicInteger();
    try (FakeRegistry registry =
        new FakeRegistry(call -> reply(call, 200, referringTo(version.incrementAndGet())))) {
      assertThat(failure(Errors.SCHEMA_MISMATCH, () -> open(registry.url(), "t")))
          .hasMessageContaining("references");
    }
  }

  @Test
  void aMissingReferenceIsNotBadData() {
    try (FakeRegistry registry =
            new FakeRegistry(
                call -> {
                  boolean byId = call.getRequestURI().getPath().startsWith("/schemas");
                  reply(call, byId ? 200 : 404, byId ? referringTo(1) : "{\"error_code\":40401}");
                });
        AvroDriver<Row> reading = open(registry.url())) {
      assertThat(failure(Errors.NOT_FOUND, () -> reading.decode(FIVE)))
          .hasMessageContaining("resource: part");
    }
  }

  @Test
  void anUnknownIdIsAskedForAgainOnlyAfterAWhile() {
    AtomicLong nowNanos = new AtomicLong();
    Registry.Query nine = new Registry.Query(new SchemaId.Numeric(9), "", "");
    try (FakeRegistry registry = FakeRegistry.answering(404, "{\"error_code\":40403}");
        SchemaFetcher fetches =
            new SchemaFetcher(
                new Registry(AvroSettings.builder().registry(registry.url()).build()),
                nowNanos::get)) {
      failure(Errors.DECODE_FAILED, () -> await().until(() -> fetches.poll(nine) != null));
      failure(Errors.DECODE_FAILED, () -> fetches.poll(nine));
      assertThat(registry.requests()).isOne();

      nowNanos.addAndGet(SchemaFetcher.UNKNOWN_ID_TTL.toNanos());
      assertThat(fetches.poll(nine)).isNull();
    }
  }

  @Test
  void aPayloadWithoutTheFramingFailsWithNoRequest() {
    try (FakeRegistry registry = FakeRegistry.answering(500, "");
        AvroDriver<Row> reading = open(registry.url())) {
      for (Wire wire : List.of(wire(), wire().hex("00000000"), wire().hex("01000000010A"))) {
        assertThat(failure(Errors.DECODE_FAILED, () -> reading.decode(wire)))
            .hasMessageContaining("zero byte");
      }
      assertThat(registry.requests()).isZero();
    }
  }

  @Test
  @Tag("bounded-memory")
  void onlyTheSchemasInRecentUseAreKept() {
    try (FakeRegistry registry = FakeRegistry.answering(200, SCHEMA.toString());
        AvroDriver<Row> reading = open(registry.url())) {
      InputSchema<AvroCursor> busy = reading.begin(withId(0));
      for (int id = 1; id <= InputSchemas.MAX_CACHED; id++) {
        reading.begin(withId(id));
        assertThat(reading.reader.begin(withId(0))).isSameAs(busy);
      }
      assertThat(reading.reader.begin(withId(2))).isNotNull();
      assertThat(reading.reader.begin(withId(1))).isNull();
    }
  }

  private static Payload withId(int id) {
    return payload("topic", framed(id).toBytes());
  }

  private static ObjectNode referringTo(int version) {
    ObjectNode reply = SCHEMA.deepCopy();
    reply.putArray("references").addObject().put("subject", "part").put("version", version);
    return reply;
  }

  private static FakeRegistry endless(int chunkBytes, Duration pause) {
    return new FakeRegistry(
        call -> {
          call.sendResponseHeaders(200, 0);
          while (true) {
            call.getResponseBody().write(new byte[chunkBytes]);
            call.getResponseBody().flush();
            LockSupport.parkNanos(pause.toNanos());
          }
        });
  }

  private static AvroDriver<Row> open(String url, String... topics) {
    return new AvroDriver<>(Avro.confluent(url, Row.class), topics);
  }
}
