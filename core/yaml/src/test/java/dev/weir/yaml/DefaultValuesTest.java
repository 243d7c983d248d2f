package dev.weir.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.config.Default;
import dev.weir.api.net.ClientTls;
import dev.weir.api.sink.Batching;
import dev.weir.api.tuning.CheckpointSettings;
import dev.weir.api.tuning.RecoverySettings;
import dev.weir.api.tuning.RetrySettings;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

final class DefaultValuesTest extends YamlCase {
  record Keys(
      @Default("[a] \"b\"") String text,
      @Default(";") char letter,
      @Default("true") boolean flag,
      @Default("1_000") int count,
      @Default("unlimited") long limit,
      @Default("1MiB") long large,
      @Default("2KB") int small,
      @Default("0.5") double ratio,
      @Default("1.50") BigDecimal price,
      @Default("1h30m") Duration timeout,
      @Default("monday") DayOfWeek day,
      @Default("latin1") Charset encoding,
      @Default("Europe/Berlin") ZoneId zone,
      @Default("[400, 422]") List<Integer> statuses,
      @Default("friday") Set<DayOfWeek> days,
      @Default("{a: 5s}") Map<String, Duration> waits,
      @Default("{max_bytes: 1KiB}") Batching batch,
      @Nullable String absent) {
    static final class Builder extends DefaultValuesTest_KeysBuilder {}
  }

  @Test
  void aPipelineFileHasTheSameDefaultsAsABuilder() {
    assertThat(defaultsOf(Keys.class)).isEqualTo(new Keys.Builder().build());
  }

  @Test
  void aDefaultPathStartsAtTheFilesFolder() {
    record Output(@Default("out") Path directory) {}

    assertThat(defaultsOf(Output.class).directory()).isEqualTo(folder.resolve("out"));
  }

  @Test
  void theConstantsOfTheApiEqualTheirAnnotations() {
    List<Record> constants =
        List.of(
            Batching.DEFAULT,
            ClientTls.DEFAULT,
            CheckpointSettings.DEFAULT,
            RetrySettings.DEFAULT,
            RecoverySettings.DEFAULT);

    assertThat(constants)
        .allSatisfy(each -> assertThat(defaultsOf(each.getClass())).isEqualTo(each));
  }

  @Test
  void aSettingWithNoDefaultIsRequired() {
    record Replica(@Default("1") int weight, boolean isPrimary) {}

    assertThat(defaultsOf(Replica.class)).isNull();
    assertThat(onlyProblem()).contains("core.configuration.missing", "is_primary");
  }

  private <T> T defaultsOf(Class<T> type) {
    return new SettingsBinder(problems).bind(parse("{}"), type);
  }
}
