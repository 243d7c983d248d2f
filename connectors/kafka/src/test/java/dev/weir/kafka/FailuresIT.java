package dev.weir.kafka;

import static dev.weir.kafka.Failures.failureOf;
import static dev.weir.kafka.Run.deliverAll;
import static dev.weir.kafka.Run.pauseUntil;
import static dev.weir.kafka.Run.take;
import static dev.weir.kafka.TestTopic.join;
import static dev.weir.kafka.TestTopic.openSink;
import static dev.weir.kafka.TestTopic.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.net.ClientTls;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Row;
import dev.weir.testkit.DrivenReader;
import dev.weir.testkit.DrivenSink;
import dev.weir.testservers.KafkaServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** Security and outages, on a broker of this class's own. */
@Tag("outage-is-not-bad-data")
final class FailuresIT {
  private static final Duration TIMEOUT = Duration.ofSeconds(4);
  private static KafkaServer server;
  private static TestTopic topic;

  @BeforeAll
  static void startServer() {
    server =
        KafkaServer.builder()
            .tls()
            .sasl()
            .property(
                "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer")
            .property("super.users", "User:ANONYMOUS")
            .property("allow.everyone.if.no.acl.found", "true")
            .property("auto.create.topics.enable", "true")
            .start();
    topic = TestTopic.create(server, 1).write(0, "a");
  }

  @AfterAll
  static void stopServer() {
    server.close();
  }

  @Test
  void readsOverTls() {
    var settings = topic.settings().group("tls").brokers(server.tlsBrokers());

    assertThat(texts(deliverAll(settings.properties(server.tlsProperties())))).containsExactly("a");
  }

  @BothProtocols
  void readsAndWritesWithTheTlsSetting(String protocol) {
    ClientTls tls =
        ClientTls.trusting(Path.of(server.tlsProperties().get("ssl.truststore.location")));
    TestTopic written = TestTopic.create(server, 1);

    deliverOne(written.sinkSettings().brokers(server.tlsBrokers()).tls(tls));

    assertThat(texts(deliverAll(written.settings(protocol).brokers(server.tlsBrokers()).tls(tls))))
        .hasSize(1);
  }

  @Test
  void tlsSettingWithoutTheBrokersCertificateIsATlsFailure() {
    var source = topic.settings().brokers(server.tlsBrokers()).tls(ClientTls.DEFAULT);
    var sink = topic.sinkSettings().brokers(server.tlsBrokers()).tls(ClientTls.DEFAULT);

    assertThat(failureOf(KafkaErrors.TLS_FAILED, () -> new Run(source)))
        .hasMessageContaining("not trusted");
    assertThat(failureOf(KafkaErrors.TLS_FAILED, () -> openSink(sink)))
        .hasMessageContaining("not trusted");
  }

  @Test
  void readsWithSasl() {
    assertThat(texts(deliverAll(sasl(topic.settings()).group("sasl")))).containsExactly("a");
  }

  @BothProtocols
  void untrustedCertificateIsATlsFailure(String protocol) {
    var settings = topic.settings(protocol).brokers(server.tlsBrokers());

    failureOf(KafkaErrors.TLS_FAILED, () -> new Run(settings.property("security.protocol", "SSL")));
  }

  @BothProtocols
  @Tag("safe-output")
  void wrongPasswordIsRefusedAndNotShown(String protocol) {
    var settings = sasl(topic.settings(protocol)).properties(server.saslProperties("hunter2"));

    WeirException failure = failureOf(Errors.CREDENTIALS_INVALID, () -> new Run(settings));

    assertThat(failure.render(true)).doesNotContain("hunter2");
  }

  @Test
  void plaintextToATlsListenerPointsAtTheSecurityProtocol() {
    var settings =
        topic.settings().brokers(server.tlsBrokers()).brokerTimeout(Duration.ofSeconds(1));

    assertThat(failureOf(Errors.CONNECTION_FAILED, () -> new Run(settings)).render(false))
        .contains("security.protocol");
  }

  @Test
  void deniedTopicIsNamed() {
    TestTopic denied = TestTopic.create(server, 1).write(0, "a");
    deny(ResourceType.TOPIC, denied.name(), AclOperation.READ);

    assertThat(failureOf(Errors.PERMISSION_DENIED, () -> deliverAll(sasl(denied.settings()))))
        .hasMessageContaining("topic " + denied.name());
  }

  @Test
  void deniedGroupIsNamed() {
    deny(ResourceType.GROUP, "denied", AclOperation.ALL);

    assertThat(
            failureOf(
                Errors.PERMISSION_DENIED, () -> new Run(sasl(topic.settings()).group("denied"))))
        .hasMessageContaining("group denied");
  }

  @BothProtocols
  void missingTopicIsReportedAndNotCreated(String protocol) {
    WeirException failure =
        failureOf(
            Errors.NOT_FOUND, () -> new Run(topic.settings(protocol).topics(topic.name(), "typo")));

    assertThat(failure.field(ErrorField.RESOURCE)).isEqualTo("typo");
    Set<String> names = topic.ask(admin -> admin.listTopics().names());
    assertThat(names).doesNotContain("typo");
  }

  @Test
  void patternThatMatchesOnlyInternalTopicsIsReported() {
    failureOf(Errors.NOT_FOUND, () -> new Run(topic.settings().topics().pattern("__.*")));
  }

  @Test
  void topicThatIsDeletedInMidRunIsReported() {
    TestTopic doomed = TestTopic.create(server, 1).write(0, "a");
    try (Run run = new Run(doomed.settings().brokerTimeout(TIMEOUT))) {
      DrivenReader reader = run.open();
      take(reader, 1);

      doomed.ask(admin -> admin.deleteTopics(List.of(doomed.name())).all());

      failureOf(Errors.NOT_FOUND, () -> reader.pollUntil(() -> false));
    }
  }

  @Test
  void sessionTimeoutThatTheBrokerRefusesIsABadSetting() {
    var settings = topic.settings("classic").group("brief").property("session.timeout.ms", "200");

    failureOf(Errors.CONFIGURATION_INVALID, () -> deliverAll(settings));
  }

  @Test
  void frozenOrDeadBrokerIsNoticedAndAQuietTopicIsNot() {
    TestTopic quiet = TestTopic.create(server, 1).write(0, "a");
    try (Run classic =
            new Run(
                quiet
                    .settings("classic")
                    .property("session.timeout.ms", "3000")
                    .group("idle")
                    .brokerTimeout(TIMEOUT));
        Run consumer = new Run(quiet.settings("consumer").group("paused").brokerTimeout(TIMEOUT));
        ExecutorService threads = Executors.newCachedThreadPool()) {
      DrivenReader idle = classic.open();
      DrivenReader paused = consumer.open();
      take(idle, 1);
      take(paused, 1);
      Future<?> idling = threads.submit(() -> assertOutage(() -> idle.pollUntil(() -> false)));
      Future<?> pausing = threads.submit(() -> assertOutage(() -> pauseUntil(paused, () -> false)));
      await().during(TIMEOUT.plusSeconds(1)).until(() -> !idling.isDone() && !pausing.isDone());

      server.freeze();
      join(idling);
      join(pausing);

      server.kill();
      assertOutage(() -> new Run(quiet.settings().brokerTimeout(Duration.ofSeconds(1))));
      assertOutage(classic::open);
      server.restart();

      idle.close();
      paused.close();
      assertThat(texts(take(classic.open(), 1))).containsExactly("a");
    }
  }

  @Test
  void sinkWritesOverTlsAndWithSasl() {
    TestTopic written = TestTopic.create(server, 1);
    deliverOne(
        written.sinkSettings().brokers(server.tlsBrokers()).properties(server.tlsProperties()));
    deliverOne(sasl(written.sinkSettings()));

    assertThat(written.messages()).hasSize(2);
  }

  @Test
  @Tag("safe-output")
  void sinkWithAWrongPasswordIsRefused() {
    var settings = sasl(topic.sinkSettings()).properties(server.saslProperties("hunter2"));

    assertThat(failureOf(Errors.CREDENTIALS_INVALID, () -> openSink(settings)).render(true))
        .doesNotContain("hunter2");
  }

  @Test
  void sinkThatMayNotWriteRejectsNoRow() {
    TestTopic denied = TestTopic.create(server, 1);
    deny(ResourceType.TOPIC, denied.name(), AclOperation.WRITE);

    assertThat(failureOf(Errors.PERMISSION_DENIED, () -> deliverOne(sasl(denied.sinkSettings()))))
        .hasMessageContaining(denied.name());
  }

  @Test
  void sinkReportsAMissingTopicAndDoesNotCreateIt() {
    assertThat(failureOf(Errors.NOT_FOUND, () -> openSink(topic.sinkSettings().topic("absent"))))
        .hasMessageContaining("absent");
    Set<String> names = topic.ask(admin -> admin.listTopics().names());
    assertThat(names).doesNotContain("absent");
  }

  @Test
  @Tag("at-least-once")
  void sinkGivesUpOnAFrozenBrokerAndGoesOnAfterIt() {
    TestTopic written = TestTopic.create(server, 1);
    try (DrivenSink<Row> sink = openSink(written.sinkSettings().brokerTimeout(TIMEOUT))) {
      await().ignoreExceptions().until(() -> sink.deliver(List.of(Row.of("n", 1L))).isEmpty());
      Block block = sink.seal(List.of(Row.of("n", 2L), Row.of("n", 3L)));

      server.freeze();
      try {
        assertOutage(() -> sink.write(block));
      } finally {
        server.thaw();
      }

      await()
          .atMost(Duration.ofSeconds(60))
          .ignoreExceptions()
          .until(() -> sink.write(block).equals(WriteResult.WRITTEN));
    }
    assertThat(written.messages())
        .extracting(ConsumerRecord::value)
        .startsWith("{\"n\":1}")
        .endsWith("{\"n\":2}", "{\"n\":3}");
  }

  private static void deliverOne(KafkaSinkSettings.Builder settings) {
    try (DrivenSink<Row> sink = openSink(settings)) {
      assertThat(sink.deliver(List.of(Row.of("n", 1L)))).isEmpty();
    }
  }

  private static KafkaSinkSettings.Builder sasl(KafkaSinkSettings.Builder settings) {
    return settings.brokers(server.saslBrokers()).properties(server.saslProperties());
  }

  private static void assertOutage(Executable action) {
    failureOf(Errors.CONNECTION_FAILED, action);
  }

  private static KafkaSourceSettings.Builder sasl(KafkaSourceSettings.Builder settings) {
    return settings.brokers(server.saslBrokers()).properties(server.saslProperties());
  }

  private static void deny(ResourceType type, String name, AclOperation operation) {
    ResourcePattern resource = new ResourcePattern(type, name, PatternType.LITERAL);
    List<AclBinding> rules =
        List.of(
            new AclBinding(
                resource,
                new AccessControlEntry("User:*", "*", AclOperation.ALL, AclPermissionType.ALLOW)),
            new AclBinding(
                resource,
                new AccessControlEntry("User:*", "*", operation, AclPermissionType.DENY)));
    topic.ask(admin -> admin.createAcls(rules).all());
    await()
        .until(
            () ->
                !topic
                    .ask(admin -> admin.describeAcls(rules.getLast().toFilter()).values())
                    .isEmpty());
  }
}
