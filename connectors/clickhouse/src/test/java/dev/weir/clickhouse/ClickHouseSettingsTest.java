package dev.weir.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.weir.api.Secret;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.net.ClientTls;
import dev.weir.clickhouse.ClickHouseSettings.Shard;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

final class ClickHouseSettingsTest {
  private static final String URL = "http://127.0.0.1:8123";

  static Stream<Arguments> mistakes() {
    return Stream.of(
        mistake("url", settings -> settings.url("127.0.0.1:8123")),
        mistake("url", settings -> settings.url("http://user:private@127.0.0.1")),
        mistake("url", settings -> settings.url(URL + "/?password=private")),
        mistake("url", settings -> settings.url("http://127.0.0.1:99999")),
        mistake("url", settings -> settings.url("http://127.0.0.1:port")),
        mistake("shards", settings -> settings.shard(Shard.of(URL))),
        mistake("shards.replicas", settings -> settings.shard(Shard.of())),
        mistake("shards.weight", settings -> settings.url(null).shard(Shard.of(URL).withWeight(0))),
        mistake(
            "shard_by",
            settings -> settings.url(null).shard(Shard.of(URL)).shard(Shard.of(URL).withWeight(2))),
        mistake("shard_by", settings -> settings.shardBy("id % 2")),
        mistake("shard_by", settings -> settings.shardBy("sipHash64(id)")),
        mistake("shard_by", settings -> settings.shardBy("intHash64(a, b)")),
        mistake("shard_by", settings -> settings.shardBy("`open")),
        mistake("table", settings -> settings.table("")),
        mistake("table", settings -> settings.table("ev_{{type}}")),
        mistake("database", settings -> settings.database("logs_%Y")),
        mistake("user", settings -> settings.user("a:b")),
        mistake("request_timeout", settings -> settings.requestTimeout(Duration.ZERO)),
        mistake("ca_file", settings -> settings.caFile(Path.of("ca.pem"))),
        mistake("tls", settings -> settings.tls(ClientTls.trusting(Path.of("ca.pem")))),
        mistake(
            "ca_file",
            settings ->
                settings
                    .url("https://127.0.0.1")
                    .caFile(Path.of("a.pem"))
                    .tls(ClientTls.trusting(Path.of("b.pem")))),
        mistake("writes_in_flight", settings -> settings.writesInFlight(0)),
        mistake("settings.async_insert", settings -> settings.setting("async_insert", "1")),
        mistake(
            "settings.wait_for_async_insert",
            settings -> settings.setting("wait_for_async_insert", "0")),
        mistake("settings.password", settings -> settings.setting("password", "private")),
        mistake("settings", settings -> settings.setting("a=1&async_insert", "1")));
  }

  @ParameterizedTest
  @MethodSource("mistakes")
  void aMistakeIsRefusedByItsName(
      String setting, UnaryOperator<ClickHouseSettings.Builder> mistake) {
    WeirException failure =
        catchThrowableOfType(WeirException.class, () -> mistake.apply(valid()).build());

    assertThat(failure.descriptor()).isEqualTo(Errors.CONFIGURATION_INVALID);
    assertThat(failure.field(ErrorField.SETTING)).isEqualTo(setting);
    assertThat(failure.render(true)).doesNotContain("private");
  }

  @Test
  void anAddressAndATableAreRequired() {
    assertThatThrownBy(() -> valid().url(null).build())
        .hasMessageContainingAll("core.configuration.missing", "url");
    assertThatThrownBy(() -> valid().table(null).build())
        .hasMessageContainingAll("core.configuration.missing", "table");
  }

  @Test
  @Tag("safe-output")
  void settingsCanBePrinted() {
    ClickHouseSettings settings = valid().database("shop").password(Secret.of("private")).build();

    assertThat(settings.toString()).doesNotContain("private");
    assertThat(new ClickHouseSink(settings).description()).isEqualTo("clickhouse:shop.orders");
  }

  private static ClickHouseSettings.Builder valid() {
    return ClickHouseSettings.builder().url(URL).table("orders");
  }

  private static Arguments mistake(
      String setting, UnaryOperator<ClickHouseSettings.Builder> change) {
    return Arguments.of(setting, change);
  }
}
