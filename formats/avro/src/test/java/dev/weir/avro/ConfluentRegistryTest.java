package dev.weir.avro;

import static dev.weir.avro.AvroDriver.failure;
import static dev.weir.avro.AvroDriver.holding;
import static dev.weir.avro.AvroDriver.json;
import static dev.weir.avro.AvroDriver.payload;
import static dev.weir.avro.AvroDriver.record;
import static dev.weir.avro.FakeRegistry.reply;
import static dev.weir.avro.FakeRegistry.schemaReply;
import static dev.weir.avro.Wire.framed;
import static dev.weir.avro.Wire.wire;
import static java.net.URLDecoder.decode;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.error.Errors;
import dev.weir.api.net.ClientTls;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Meta;
import dev.weir.api.source.Payload;
import dev.weir.api.type.Row;
import dev.weir.testservers.TestCertificate;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What Confluent's registry has and Apicurio's lacks: contexts, deleted versions and GUIDs. */
final class ConfluentRegistryTest {
  private static final String GUID = "00112233-4455-6677-8899-aabbccddeeff";

  private final Map<String, ObjectNode> replies = new ConcurrentHashMap<>();
  private final FakeRegistry registry =
      new FakeRegistry(
          call -> {
            String uri = decode(call.getRequestURI().toString(), UTF_8);
            String absent = "{\"error_code\":" + (uri.startsWith("/schemas") ? 40403 : 40401) + "}";
            ObjectNode found = replies.get(uri);
            reply(call, found == null ? 404 : 200, found == null ? absent : found);
          });

  private record WithHeader(Lane lane, long offset, ByteBuffer value, List<Header> headers)
      implements Payload {}

  @AfterEach
  void stop() {
    registry.close();
  }

  @Test
  void anIdMeansTheSchemaOfItsTopicsContext() {
    replies.put("/schemas/ids/1", ofField("default"));
    replies.put("/schemas/ids/1?subject=a-value", ofField("a"));
    replies.put("/schemas/ids/1?subject=later-value", ofField("later"));
    replies.put("/subjects/b-value/versions/latest", ofField("b").put("subject", ":.b:b-value"));
    replies.put("/subjects/c-value/versions/latest", ofField("c").put("subject", ":.c:c-value"));
    try (AvroDriver<Row> reading = open("a", "b", "c")) {
      for (String topic : List.of("a", "b", "c", "later", "a")) {
        assertThat(reading.decode(payload(topic, framed(1).numbers(5).toBytes())))
            .isEqualTo(Row.of(topic, 5L));
      }
    }
  }

  @Test
  void anIdOfAnotherSubjectIsFoundAndTopicsShareIt() {
    replies.put("/schemas/ids/1", ofField("n"));
    try (AvroDriver<Row> reading = open("a", "b")) {
      assertThat(reading.decode(framed(1).numbers(5))).isEqualTo(Row.of("n", 5L));
      assertThat(reading.begin(payload("b", framed(1).toBytes())))
          .isSameAs(reading.begin(payload("a", framed(1).toBytes())));
    }
  }

  @Test
  void aReferenceIsFoundInItsParentsContextAlsoOnceItIsDeleted() {
    ObjectNode parent = schemaReply(holding("'Part'")).put("subject", ":.eu:a-value");
    parent.putArray("references").addObject().put("subject", "part").put("version", 3);
    replies.put("/schemas/ids/1?subject=a-value", parent);
    replies.put("/subjects/part/versions/3?deleted=true", symbols("US"));
    replies.put("/subjects/:.eu:part/versions/3?deleted=true", symbols("EU"));
    try (AvroDriver<Row> reading = open("a")) {
      assertThat(reading.decode(framed(1).numbers(0))).isEqualTo(Row.of("v", "EU"));
    }
  }

  @Test
  void aHeaderNamesTheSchemaOfABareValueEvenIfThatLooksLikeAPrefix() {
    String fixed = "{'type':'fixed','name':'F','size':6}";
    replies.put("/schemas/guids/" + GUID, schemaReply(holding(fixed)));
    replies.put("/schemas/ids/1", ofField("n"));
    Wire value = framed(1).numbers(5);
    try (AvroDriver<Row> reading = open("a")) {
      assertThat(reading.decode(withHeader("01" + GUID, value)).get("v"))
          .isEqualTo(value.toBytes());
      assertThat(reading.decode(value)).isEqualTo(Row.of("n", 5L));
      assertThat(reading.decode(withHeader("0000000001", wire().numbers(7))))
          .isEqualTo(Row.of("n", 7L));
    }
  }

  @Test
  void aHeaderThatNamesNoSchemaCostsOneRecord() {
    try (AvroDriver<Row> reading = open("a")) {
      for (String header : List.of("", "01ab", "02" + GUID, "01" + GUID)) {
        failure(Errors.DECODE_FAILED, () -> reading.decode(withHeader(header, wire().numbers(7))));
      }
    }
  }

  @Test
  void tlsTrustsAnAuthorityOfItsOwnAndPresentsACertificate(@TempDir Path directory) {
    TestCertificate certificate = TestCertificate.create(directory);
    ClientTls tls = ClientTls.trusting(certificate.pem());
    try (FakeRegistry secure =
        FakeRegistry.withMutualTls(certificate, call -> reply(call, 200, ofField("n")))) {
      AvroSettings.Builder settings = AvroSettings.builder().registry(secure.url());
      failure(Errors.CREDENTIALS_INVALID, () -> open(settings, "a"));
      failure(Errors.CONNECTION_FAILED, () -> open(settings.tls(tls), "a"));

      settings.tls(tls.presenting(certificate.pem(), certificate.keyPem()));
      try (AvroDriver<Row> reading = open(settings, "a")) {
        assertThat(reading.decode(framed(1).numbers(5))).isEqualTo(Row.of("n", 5L));
      }
      failure(Errors.CONFIGURATION_INVALID, settings.registry(registry.url())::build);
    }
  }

  private AvroDriver<Row> open(String... topics) {
    return open(AvroSettings.builder().registry(registry.url()), topics);
  }

  private static AvroDriver<Row> open(AvroSettings.Builder settings, String... topics) {
    return new AvroDriver<>(Avro.of(settings.build(), Row.class), topics);
  }

  private static ObjectNode ofField(String name) {
    return schemaReply(record("{'name':'" + name + "','type':'int'}"));
  }

  private static ObjectNode symbols(String only) {
    return schemaReply(json("{'type':'enum','name':'Part','symbols':['" + only + "']}"));
  }

  private static Payload withHeader(String hex, Wire value) {
    byte[] header = wire().hex(hex.replace("-", "")).toBytes();
    return new WithHeader(
        new Lane("a", "0"),
        0,
        ByteBuffer.wrap(value.toBytes()),
        List.of(new Meta.Header("__value_schema_id", header)));
  }
}
