package dev.weir.kafka;

import static dev.weir.kafka.Failures.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.net.ClientTls;
import dev.weir.testkit.TestContext;
import java.nio.file.Path;
import java.time.Duration;
import javax.net.ssl.SSLParameters;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class KafkaSourceSettingsTest {
  @ParameterizedTest
  @CsvSource({
    "enable.auto.commit, true",
    "auto.offset.reset, latest",
    "allow.auto.create.topics, true",
    "check.crcs, false",
    "group.id, other",
    "value.deserializer, org.apache.kafka.common.serialization.StringDeserializer"
  })
  @Tag("at-least-once")
  void propertyThatWouldLoseDataOrFightASettingIsRefused(String name, String value) {
    assertRefused("properties." + name, valid().property(name, value));
  }

  @ParameterizedTest
  @ValueSource(strings = {"session.timeout.ms", "security.protocol", "sasl.login.class"})
  @Tag("safe-output")
  void propertyThatTheClientCannotReadIsNamedWithoutItsValue(String name) {
    WeirException failure = assertRefused("properties." + name, valid().property(name, "hunter2"));

    assertThat(failure).hasNoCause().message().doesNotContain("hunter2");
  }

  @Test
  @Tag("safe-output")
  void loginThatCannotBeParsedIsNotQuoted() {
    KafkaSourceSettings.Builder settings =
        valid()
            .property("security.protocol", "SASL_PLAINTEXT")
            .property("sasl.jaas.config", "Module required password=a hunter2;");

    WeirException failure = failureOf(Errors.CONFIGURATION_INVALID, () -> new Run(settings));

    assertThat(failure).hasNoCause();
    assertThat(failure.explain(ErrorField.Visibility.RECORD_CONTENT)).doesNotContain("hunter2");
  }

  @ParameterizedTest
  @CsvSource({
    "ssl.truststore.location, ca.jks",
    "ssl.endpoint.identification.algorithm, ''",
    "security.protocol, SASL_PLAINTEXT"
  })
  void propertyThatConflictsWithTlsIsRefused(String name, String value) {
    assertThat(
            assertRefused(
                "properties." + name, valid().tls(ClientTls.DEFAULT).property(name, value)))
        .hasMessageContaining("tls");
  }

  @Test
  void tlsKeepsSaslAndChecksTheHostName() {
    var settings = valid().tls(ClientTls.DEFAULT).property("sasl.mechanism", "PLAIN").build();
    var properties = ClientProperties.forConsumer(settings, 1 << 20, 0);
    TlsEngineFactory factory = new TlsEngineFactory();
    factory.configure(properties);

    assertThat(properties).containsEntry("security.protocol", "SASL_SSL");
    assertThat(factory.createClientSslEngine("localhost", 9093, "").getSSLParameters())
        .returns("HTTPS", SSLParameters::getEndpointIdentificationAlgorithm);
  }

  @Test
  void caFileThatIsMissingIsNamed() {
    var settings = valid().tls(ClientTls.trusting(Path.of("no-such.pem")));

    assertThat(failureOf(Errors.CONFIGURATION_INVALID, () -> new Run(settings)))
        .hasMessageContainingAll("ca_file", "no-such.pem");
  }

  @Test
  @Tag("safe-output")
  void propertiesAreNotPrinted() {
    KafkaSourceSettings settings = valid().property("ssl.key.password", "hunter2").build();

    assertThat(settings.toString()).contains("ssl.key.password").doesNotContain("hunter2");
    assertThat(new KafkaSource(settings).description()).isEqualTo("kafka:orders");
  }

  @Test
  void badSettingsAreNamed() {
    assertRefused("brokers", valid().brokers("127.0.0.1"));
    assertRefused("brokers", valid().brokers("user:password@127.0.0.1:1"));
    assertRefused("brokers", valid().brokers("127.0.0.1:1,127.0.0.1:70000"));
    assertRefused("topics", valid().topics());
    assertRefused("topics", valid().topics("a b"));
    assertRefused("topics", valid().pattern("orders-.*"));
    assertRefused("pattern", valid().topics().pattern("("));
    assertRefused("group", valid().group(" "));
    assertRefused("broker_timeout", valid().brokerTimeout(Duration.ZERO));
    failureOf(Errors.CONFIGURATION_MISSING, KafkaSourceSettings.builder()::build);
  }

  @Test
  void eachWorkerIsAStaticMemberOfItsOwn() {
    KafkaSourceSettings settings = valid().property("group.instance.id", "pod").build();

    assertThat(ClientProperties.forConsumer(settings, 1 << 20, 3))
        .containsEntry("group.instance.id", "pod-3");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 8, 50, 256})
  @Tag("bounded-memory")
  void twoFetchesOfEveryPartitionFitInTheBudget(int partitions) {
    TestContext context = new TestContext(Path.of("unused"));

    assertThat(2L * partitions * ClientProperties.fetchBytes(context, partitions))
        .isLessThan(context.workerBudgetBytes());
  }

  private static WeirException assertRefused(String setting, KafkaSourceSettings.Builder settings) {
    WeirException failure = failureOf(Errors.CONFIGURATION_INVALID, settings::build);
    assertThat(failure.field(ErrorField.SETTING)).isEqualTo(setting);
    return failure;
  }

  private static KafkaSourceSettings.Builder valid() {
    return KafkaSourceSettings.builder().brokers("127.0.0.1:1").topics("orders").group("weir");
  }
}
