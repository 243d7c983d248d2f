package dev.weir.avro;

import static dev.weir.avro.AvroDriver.failure;
import static dev.weir.avro.AvroDriver.holding;
import static dev.weir.avro.AvroDriver.json;
import static dev.weir.avro.AvroDriver.payload;
import static dev.weir.avro.AvroDriver.record;
import static dev.weir.avro.Wire.framed;
import static dev.weir.avro.Wire.wire;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.Errors;
import dev.weir.api.source.Payload;
import dev.weir.api.type.Row;
import dev.weir.testservers.SchemaRegistryServer;
import dev.weir.testservers.SchemaRegistryServer.Reference;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

final class RegistryIT {
  private static final String ID = "{'name':'id','type':'long'}";
  private static final String CURRENCY = "{'name':'currency','type':'string','default':'EUR'}";

  @AutoClose private static final SchemaRegistryServer REGISTRY = SchemaRegistryServer.start();

  record Order(long id, String currency) {}

  @Test
  void anOlderPayloadGetsTheLatestSchemasDefault() {
    int older = REGISTRY.register("orders-value", record(ID));
    int latest = REGISTRY.register("orders-value", record(CURRENCY, ID));

    try (AvroDriver<Order> reading =
        new AvroDriver<>(Avro.confluent(REGISTRY.url(), Order.class), "orders")) {
      assertThat(reading.reader.expectedSchemas())
          .containsExactly(reading.reader.begin(payload("orders", framed(latest).toBytes())));
      for (int round = 0; round < 2; round++) {
        assertThat(reading.decode(framed(older).numbers(1))).isEqualTo(new Order(1, "EUR"));
        assertThat(reading.decode(framed(latest).text("NOK").numbers(2)))
            .isEqualTo(new Order(2, "NOK"));
      }
    }
  }

  @Test
  void aSchemaRegisteredAfterTheStartKeepsItsNewFieldsAndTypesAtAnyDepth() {
    String lines =
        "{'name':'lines','type':{'type':'array','items':['null',"
            + "{'type':'record','name':'Line','fields':[FIELDS]}]}}";
    REGISTRY.register("carts-value", record(ID, lines.replace("FIELDS", CURRENCY)));

    try (AvroDriver<Row> reading = rows("carts")) {
      String newer = record("{'name':'id','type':'string'}", lines.replace("FIELDS", ID), CURRENCY);
      Wire cart = framed(REGISTRY.register("carts-value", newer)).text("a");

      assertThat(reading.decode(cart.numbers(1, 1, 7, 0).text("NOK")))
          .isEqualTo(
              Row.of(
                  "id",
                  "a",
                  "lines",
                  List.of(Row.of("id", 7L, "currency", "EUR")),
                  "currency",
                  "NOK"));
    }
  }

  @Test
  void aRenamedFieldKeepsItsValueUnderTheNameSeenAtStart() {
    int older = REGISTRY.register("fees-value", record("{'name':'unit','type':'string'}"));
    REGISTRY.register("fees-value", record(CURRENCY.replace("}", ",'aliases':['unit']}")));

    try (AvroDriver<Row> reading = rows("fees")) {
      String renamed = record("{'name':'code','type':'string','aliases':['currency']}");
      for (int id : List.of(older, REGISTRY.register("fees-value", renamed))) {
        assertThat(reading.decode(framed(id).text("NOK"))).isEqualTo(Row.of("currency", "NOK"));
      }
    }
  }

  @Test
  void eachTopicHasItsOwnDefaults() {
    byte[] shared = framed(REGISTRY.register("eu-value", record(ID))).numbers(1).toBytes();
    REGISTRY.register("eu-value", record(ID, CURRENCY));
    REGISTRY.register("us-value", record(ID, CURRENCY.replace("EUR", "USD")));

    try (AvroDriver<Row> reading = rows("eu", "us", "no subject/?")) {
      assertThat(reading.reader.expectedSchemas()).hasSize(2);
      assertThat(reading.decode(payload("eu", shared))).containsEntry("currency", "EUR");
      assertThat(reading.decode(payload("us", shared))).containsEntry("currency", "USD");
      assertThat(reading.decode(payload("other", shared))).isEqualTo(Row.of("id", 1L));
    }
  }

  @Test
  void aReaderSchemaDecidesTheFieldsAndIsCheckedAtStart() {
    int id = REGISTRY.register("sales-value", record(ID, "{'name':'note','type':'string'}"));
    AvroSettings.Builder settings = AvroSettings.builder().registry(REGISTRY.url());

    try (AvroDriver<Row> reading = rows(settings.readerSchema(record(ID, CURRENCY)), "sales")) {
      assertThat(reading.decode(framed(id).numbers(1).text("x")))
          .isEqualTo(Row.of("id", 1L, "currency", "EUR"));
    }
    failure(Errors.SCHEMA_MISMATCH, () -> rows(settings.readerSchema(holding("'int'")), "sales"));
  }

  @Test
  void referencesAreFollowedAndTheNotesStandAlone() {
    REGISTRY.register("colour", json("{'type':'enum','name':'shop.Colour','symbols':['RED']}"));
    Reference colour = new Reference("shop.Colour", "colour", 1);
    REGISTRY.register("hat", holding("'shop.Colour'").replace("\"R\"", "\"shop.Hat\""), colour);
    String outfit =
        record("{'name':'hat','type':'shop.Hat'}", "{'name':'tie','type':'shop.Colour'}");
    int id =
        REGISTRY.register("outfits-value", outfit, new Reference("shop.Hat", "hat", 1), colour);
    Row expected = Row.of("hat", Row.of("v", "RED"), "tie", "RED");

    for (String topic : List.of("outfits", "unregistered")) {
      try (AvroDriver<Row> reading = rows(topic)) {
        Payload payload = payload(topic, framed(id).numbers(0, 0).toBytes());
        Map<String, String> notes = reading.begin(payload).decodingNotes();

        assertThat(reading.decode(payload)).isEqualTo(expected);
        assertThat(notes).containsEntry("schema_id", Integer.toString(id));
        assertThat(AvroDriver.of(notes.get("writer_schema")).decode(wire().numbers(0, 0)))
            .isEqualTo(expected);
      }
    }
  }

  @Test
  @Tag("outage-is-not-bad-data")
  void onlyTheRegistrysOwnUnknownIdIsARecordError() {
    String wrongPath = REGISTRY.url() + "/wrong";
    try (AvroDriver<Row> right = rows("empty");
        AvroDriver<Row> wrong = rows(AvroSettings.builder().registry(wrongPath))) {
      failure(Errors.DECODE_FAILED, () -> right.decode(framed(999_999)));
      failure(Errors.DECODE_FAILED, () -> right.decode(framed(-1)));
      failure(Errors.NOT_FOUND, () -> wrong.decode(framed(999_999)));
    }
    failure(Errors.NOT_FOUND, () -> rows(AvroSettings.builder().registry(wrongPath), "empty"));
  }

  @Test
  @Tag("outage-is-not-bad-data")
  void aRegistryThatHangsNeitherBlocksTheWorkerNorLosesTheRecord() {
    Wire order = framed(REGISTRY.register("slow-value", record(ID))).numbers(1);
    AvroSettings.Builder settings = AvroSettings.builder().registry(REGISTRY.url());

    try (AvroDriver<Row> reading = rows(settings.timeout(Duration.ofSeconds(3)))) {
      REGISTRY.freeze();
      try {
        assertThat(reading.reader.begin(payload("topic", order.toBytes()))).isNull();
        failure(Errors.RESPONSE_TIMEOUT, () -> reading.decode(order));
      } finally {
        REGISTRY.thaw();
      }
      assertThat(reading.decode(order)).isEqualTo(Row.of("id", 1L));
    }
  }

  @Test
  void aProtobufSchemaIsReportedAsSuch() throws Exception {
    String schema =
        json("{'schemaType':'PROTOBUF','schema':'syntax = \\'proto3\\'; message A {}'}");
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(REGISTRY.url() + "/subjects/proto-value/versions"))
            .version(HttpClient.Version.HTTP_1_1)
            .header("Content-Type", "application/vnd.schemaregistry.v1+json")
            .POST(HttpRequest.BodyPublishers.ofString(schema))
            .build();
    try (HttpClient client = HttpClient.newHttpClient();
        AvroDriver<Row> reading = rows()) {
      String reply = client.send(request, HttpResponse.BodyHandlers.ofString()).body();
      Wire message = framed(Integer.parseInt(reply.replaceAll("\\D", "")));

      assertThat(failure(Errors.SCHEMA_MISMATCH, () -> reading.decode(message)))
          .hasMessageContaining("PROTOBUF, not AVRO");
    }
    // This registry does not give a subject's schema type, so here the schema just fails to parse.
    failure(Errors.SCHEMA_MISMATCH, () -> rows("proto"));
  }

  private static AvroDriver<Row> rows(String... topics) {
    return rows(AvroSettings.builder().registry(REGISTRY.url()), topics);
  }

  private static AvroDriver<Row> rows(AvroSettings.Builder settings, String... topics) {
    return new AvroDriver<>(Avro.of(settings.build(), Row.class), topics);
  }
}
