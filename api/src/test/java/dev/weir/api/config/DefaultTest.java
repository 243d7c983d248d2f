package dev.weir.api.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.config.model.SettingsRecord;
import dev.weir.api.net.ClientTls;
import dev.weir.api.sink.Batching;
import dev.weir.api.tuning.CheckpointSettings;
import dev.weir.api.tuning.RecoverySettings;
import dev.weir.api.tuning.RetrySettings;
import java.util.List;
import org.junit.jupiter.api.Test;

final class DefaultTest {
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
        .allSatisfy(each -> assertThat(SettingsRecord.defaults(each.getClass())).isEqualTo(each));
  }

  @Test
  void aSettingWithNoDefaultIsRequired() {
    record Keys(@Default("1") int weight, boolean isPrimary) {}

    assertThatThrownBy(() -> SettingsRecord.defaults(Keys.class))
        .hasMessageContainingAll("core.configuration.missing", "is_primary");
  }
}
