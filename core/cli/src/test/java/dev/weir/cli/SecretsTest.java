package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.api.factory.ConnectorFactory;
import dev.weir.api.factory.FormatFactory;
import dev.weir.api.factory.SinkFactory;
import dev.weir.api.factory.SourceFactory;
import dev.weir.testservers.Ports;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Wrong settings, refused connections, and servers that quote what they were sent. */
final class SecretsTest extends SecretsContract {
  private static final List<Case> CASES =
      Case.table(
          """
          source file       route.topic.not_found           path: absent.jsonl
          source file       core.configuration.invalid      path: 'https://me:SECRET@CLOSED/in.jsonl?key=SECRET'
          source stdin      record.decode.failed            \s
          sink   file       record.field.unknown            path: narrow.csv, format: { csv: { columns: [id] } }
          sink   stdout     record.field.unknown            format: { csv: { columns: [id] } }

          format json       record.decode.failed            \s
          format csv        record.decode.failed            header: false, columns: [a, b]
          format tsv        record.decode.failed            header: false, columns: [a, b]
          format text       record.decode.failed            max_record_size: 12
          format avro       core.configuration.invalid      registry: 'http://me:SECRET@CLOSED'
          format avro       core.configuration.invalid      registry: 'http://CLOSED/?key=SECRET'

          source http       core.configuration.invalid      listen: 'MIRROR', token: 'SECRET'
          source http       core.configuration.invalid      listen: 'me:SECRET@CLOSED', token: 'SECRET'
          sink   respond    core.configuration.invalid      token: 'SECRET'
          sink   http       transport.connection.failed     url: 'http://CLOSED/SECRET?key=SECRET', token: 'SECRET'
          sink   http       transport.connection.failed     url: 'http://MIRROR/SECRET?key=SECRET', token: 'SECRET'
          sink   http       protocol.request.unsupported    url: 'http://ECHO_302/SECRET?key=SECRET'
          sink   http       auth.credentials.invalid        url: 'http://ECHO_401/?key=SECRET', user: me, password: 'SECRET'
          sink   http       record.sink.rejected            url: 'http://ECHO_422/a-s3cr3t?key=b-s3cr3t', token: 'SECRET', headers: { X-Key: c-s3cr3t }
          sink   http       record.sink.rejected            url: 'http://ECHO_207/', user: me, password: 'SECRET'
          sink   http       core.configuration.invalid      url: 'http://me:SECRET@CLOSED/'
          sink   http       core.configuration.invalid      url: 'http://CLOSED/?key=SECRET and more'
          sink   http       core.configuration.invalid      url: 'http://CLOSED/', token: "SECRET\\nmore"
          sink   http       core.configuration.invalid      url: 'http://CLOSED/', token: ['SECRET']
          sink   http       core.configuration.invalid      url: 'http://CLOSED/', token:s3cr3t
          sink   http       core.configuration.parse_failed url: 'http://CLOSED/', token: *s3cr3t
          sink   http       core.configuration.parse_failed url: 'http://CLOSED/', token: "s3cr3t

          source kafka      transport.connection.failed     brokers: 'CLOSED', topics: [t], group: g, broker_timeout: 1s, properties: { ssl.key.password: 'SECRET' }
          source kafka      core.configuration.invalid      brokers: 'me:SECRET@CLOSED', topics: [t], group: g
          sink   kafka      transport.connection.failed     brokers: 'MIRROR', topic: t, broker_timeout: 1s, properties: { ssl.key.password: 'SECRET' }
          sink   kafka      core.configuration.invalid      brokers: 'CLOSED', topic: t, properties: { security.protocol: SASL_PLAINTEXT, sasl.mechanism: PLAIN, sasl.jaas.config: 'a SECRET' }
          sink   kafka      core.configuration.invalid      brokers: 'CLOSED', topic: t, properties: { request.timeout.ms: 'SECRET' }

          source rocketmq   transport.connection.failed     name_servers: 'CLOSED', topics: [t], group: g, access_key: me, secret_key: 'SECRET'
          source rocketmq   core.configuration.invalid      name_servers: 'me:SECRET@CLOSED', topics: [t], group: g
          sink   rocketmq   transport.response.timeout      name_servers: 'MIRROR', topic: t, access_key: me, secret_key: 'SECRET', broker_timeout: 1s

          source mqtt       transport.connection.failed     url: 'mqtt://CLOSED', topics: [t], client_id: c, user: me, password: 'SECRET'
          source mqtt       core.configuration.invalid      url: 'mqtt://me:SECRET@CLOSED/?key=SECRET', topics: [t], client_id: c
          sink   mqtt       transport.connection.failed     url: 'mqtt://MIRROR', topic: t, user: me, password: 'SECRET'

          source weir       core.configuration.invalid      listen: 'MIRROR', secret: 'SECRET'
          sink   weir       transport.connection.failed     targets: ['CLOSED'], secret: 'SECRET'
          sink   weir       transport.connection.failed     targets: ['MIRROR'], secret: 'SECRET'
          sink   weir       core.configuration.invalid      targets: ['me:SECRET@CLOSED'], secret: 'SECRET'

          sink   clickhouse transport.connection.failed     url: 'http://CLOSED', table: t, password: 'SECRET'
          sink   clickhouse auth.credentials.invalid        url: 'http://ECHO_401', table: t, password: 'SECRET'
          sink   clickhouse transport.response.unrecognised url: 'http://ECHO_500', table: t, password: 'SECRET'
          sink   clickhouse core.configuration.invalid      url: 'http://me:SECRET@CLOSED/?password=SECRET', table: t

          source postgres   transport.connection.failed     url: 'jdbc:postgresql://CLOSED/db?password=SECRET', tables: [t]
          source postgres   core.configuration.invalid      url: 'postgresql://me:SECRET@CLOSED/db', tables: [t]
          sink   jdbc       transport.connection.failed     url: 'jdbc:postgresql://MIRROR/db', table: t, user: me, password: 'SECRET'
          sink   jdbc       core.configuration.invalid      url: 'jdbc:postgresql://me:SECRET@CLOSED/db', table: t
          sink   jdbc       core.configuration.invalid      url: 'jdbc:postgresql://CLOSED/db?password=%SECRET', table: t
          sink   jdbc       route.topic.not_found           url: 'jdbc:sqlite:absent.db?password=SECRET', table: t

          sink   mongodb    transport.connection.failed     url: 'mongodb://me:SECRET@CLOSED/?proxyKey=SECRET', database: d, collection: c, connect_timeout: 200ms
          sink   mongodb    transport.connection.failed     url: 'mongodb://MIRROR', user: me, password: 'SECRET', database: d, collection: c, connect_timeout: 200ms
          sink   mongodb    core.configuration.invalid      url: 'mongodb://me:a@SECRET@CLOSED', database: d, collection: c

          sink   elasticsearch transport.connection.failed  url: 'http://CLOSED', index: i, api_key: 'SECRET'
          sink   elasticsearch auth.credentials.invalid     url: 'http://ECHO_401', index: i, user: me, password: 'SECRET'
          sink   elasticsearch core.configuration.invalid   url: 'http://me:SECRET@CLOSED/?key=SECRET', index: i
          sink   elasticsearch core.configuration.invalid   url: 'http://CLOSED', index: i, api_key: "SECRET\\nmore"
          sink   opensearch    transport.connection.failed  url: 'http://ECHO_500', index: i, user: me, password: 'SECRET'
          """);

  @Override
  List<Case> cases() {
    return CASES;
  }

  @Test
  void everyConnectorHasACase() {
    List<String> connectors =
        Stream.of(
                namesOf("source", SourceFactory.class),
                namesOf("format", FormatFactory.class),
                namesOf("sink", SinkFactory.class))
            .flatMap(names -> names)
            .toList();

    assertThat(CASES)
        .map(each -> each.role() + " " + each.connector())
        .hasSameElementsAs(connectors);
  }

  @Test
  void theSecretsReachTheServerAndTheRecordIsKept() throws IOException {
    String yaml =
        """
        source: { file: { path: in.jsonl } }
        sink: { http: { url: 'http://ECHO_422/', token: 'SECRET' } }
        """;

    workspace.weir("run", write("kept", yaml)).exits(65);

    assertThat(servers.requests())
        .anyMatch(request -> request.contains("Bearer s3cr3t-written-s3cr3t-variable-s3cr3t-file"));
    assertThat(workspace.weir("errors", "list", write("kept", yaml), "--json").exits(0).out())
        .contains(CONTENT, "<redacted>");
  }

  @Test
  void callersLeaveNoSecretInTheLog() throws Exception {
    write(
        "service",
        """
        source: { http: { listen: '127.0.0.1:0', token: s3cr3t-of-callers } }
        format: json
        steps:
          - { cast: { name: int }, on_error: fail }
        sink: { respond: {} }
        """);
    Pattern listening = Pattern.compile("service: listening on (\\S+)");

    try (Serving server = new Serving()) {
      await().atMost(Duration.ofMinutes(1)).until(() -> listening.matcher(server.log()).find());
      String url = listening.matcher(server.log()).results().findFirst().orElseThrow().group(1);
      HttpRequest.Builder post =
          HttpRequest.newBuilder(URI.create(url + "?key=" + CREDENTIAL))
              .POST(HttpRequest.BodyPublishers.ofString(RECORD));

      String refusal = server.send(post.copy(), "another-s3cr3t");
      assertThat(refusal).startsWith("401");
      assertSafe(refusal);
      String rejection = server.send(post.copy(), "s3cr3t-of-callers");
      assertThat(rejection).contains("record.value.invalid");
      assertNoCredential(rejection);
      server.assertPublicSideIsSafe();
    }
    assertStateIsSafe(workspace.directory.resolve("data"));
  }

  @Test
  void neitherEndOfALinkShowsASecret() throws Exception {
    String address = "127.0.0.1:" + Ports.free();
    write(
        "receiver",
        """
        source: { weir: { listen: '%s', secret: 'SECRET' } }
        steps:
          - { cast: { name: int }, on_error: fail }
        sink: { file: { path: received.jsonl } }
        """
            .formatted(address));
    String sender =
        """
        source: { file: { path: ../in.jsonl } }
        sink: { weir: { targets: ['%s'], secret: '%s' } }
        """;
    workspace.write("senders/hidden.txt", "s3cr3t-file\n");
    Path friend = write("senders/friend", sender.formatted(address, "SECRET"));
    Path stranger = write("senders/stranger", sender.formatted(address, "not-SECRET"));

    try (Serving server = new Serving()) {
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> server.get("/readyz", false).startsWith("200"));
      Map.of(friend, "weir.batch.failed", stranger, "auth.credentials.invalid")
          .forEach(
              (file, code) -> {
                String shown =
                    workspace.load(file).pipeline().start().await().failure().render(true);
                assertThat(shown).startsWith("ERROR " + code);
                assertSafe(shown);
              });
      server.assertPublicSideIsSafe();
    }
    assertStateIsSafe(workspace.directory.resolve("data"));
  }

  private static Stream<String> namesOf(String role, Class<?> factory) {
    return ServiceLoader.load(factory).stream()
        .map(found -> role + " " + ((ConnectorFactory<?>) found.get()).name());
  }
}
