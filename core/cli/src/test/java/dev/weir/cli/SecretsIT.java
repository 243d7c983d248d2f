package dev.weir.cli;

import dev.weir.testservers.ClickHouseServer;
import dev.weir.testservers.KafkaServer;
import dev.weir.testservers.MosquittoServer;
import dev.weir.testservers.PostgresServer;
import dev.weir.testservers.SearchServer;
import dev.weir.testservers.SearchServer.Product;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;

/** Real servers, which refuse credentials, and quote the records that they reject. */
final class SecretsIT extends SecretsContract {
  private static final List<Case> CASES =
      Case.table(
          """
          source postgres   auth.credentials.invalid        url: 'POSTGRES?password=SECRET', user: postgres, tables: [guarded]
          sink   jdbc       auth.credentials.invalid        url: 'POSTGRES', user: postgres, password: 'SECRET', table: guarded
          sink   jdbc       record.sink.rejected            url: 'POSTGRES', user: guest, password: s3cr3t-of-a-guest, table: guarded

          sink   clickhouse auth.credentials.invalid        url: 'CLICKHOUSE', user: guest, password: 'SECRET', table: guarded
          sink   clickhouse record.sink.rejected            url: 'CLICKHOUSE', table: guarded
          sink   clickhouse transport.response.unrecognised url: 'CLICKHOUSE', table: surprising

          sink   elasticsearch record.sink.rejected         url: 'SEARCH', index: guarded, api_key: 'SECRET'

          source mqtt       auth.credentials.invalid        url: 'BROKER', topics: [guarded], client_id: secrets, user: weir, password: 'SECRET'
          sink   mqtt       auth.permission.denied          url: 'BROKER', topic: 'guarded/{name}', user: weir, password: weir-test
          sink   mqtt       record.field.missing            url: 'BROKER', topic: 'open/{name}/{absent}'

          source kafka      auth.credentials.invalid        brokers: 'KAFKA', topics: [guarded], group: g, properties: LOGIN
          sink   kafka      auth.credentials.invalid        brokers: 'KAFKA', topic: guarded, properties: LOGIN
          sink   kafka      record.sink.rejected            brokers: 'KAFKA', topic: guarded, key: name
          sink   kafka      auth.credentials.invalid        brokers: 'KAFKA', topic: guarded, format: { avro: { registry: 'http://me:SECRET@ECHO_401' } }
          sink   kafka      transport.connection.failed     brokers: 'KAFKA', topic: guarded, format: { avro: { registry: 'http://ECHO_500', user: me, password: 'SECRET' } }
          """);

  private static final String LOGIN =
      "{ security.protocol: SASL_PLAINTEXT, sasl.mechanism: PLAIN, sasl.jaas.config:"
          + " 'org.apache.kafka.common.security.plain.PlainLoginModule required username=\"me\""
          + " password=\"SECRET\";' }";

  @BeforeAll
  static void makeTablesThatRejectTheRecord() {
    PostgresServer.shared()
        .query(
            """
            CREATE TABLE guarded (id int PRIMARY KEY CHECK (id > 1), name text);
            CREATE USER guest PASSWORD 's3cr3t-of-a-guest';
            GRANT ALL ON guarded TO guest
            """);
    ClickHouseServer.shared()
        .query(
            "CREATE OR REPLACE TABLE guarded (id Int8, name String, CONSTRAINT c CHECK name = '')"
                + " ORDER BY id");
    ClickHouseServer.shared()
        .query(
            "CREATE OR REPLACE TABLE surprising (id Int8, name String,"
                + " m UInt8 MATERIALIZED match('', '(' || name)) ORDER BY id");
    SearchServer.shared(Product.ELASTICSEARCH)
        .call(
            "PUT",
            "/guarded",
            "{\"mappings\": {\"properties\": {\"name\": {\"type\": \"long\"}}}}");
    KafkaServer.shared().createTopic("guarded", 1, Map.of("max.message.bytes", "10"));
  }

  @Override
  List<Case> cases() {
    return CASES;
  }

  @Override
  Map<String, String> addresses() {
    return Map.of(
        "POSTGRES", PostgresServer.shared().url(),
        "CLICKHOUSE", ClickHouseServer.shared().url(),
        "KAFKA", KafkaServer.shared().brokers(),
        "SEARCH", SearchServer.shared(Product.ELASTICSEARCH).url(),
        "BROKER", MosquittoServer.shared().url(),
        "LOGIN", LOGIN);
  }
}
