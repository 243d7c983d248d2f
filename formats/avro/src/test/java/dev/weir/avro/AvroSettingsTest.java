package dev.weir.avro;

import static dev.weir.avro.AvroDriver.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.Secret;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class AvroSettingsTest {
  @Test
  @Tag("safe-output")
  void credentialsMoveOutOfTheUrl() {
    AvroSettings settings =
        registry("https://ada:hunter2+%2F:@x@schema_registry:8081/api/").build();

    assertThat(settings.registry()).isEqualTo("https://schema_registry:8081/api");
    assertThat(settings.user()).isEqualTo("ada");
    assertThat(settings.password().reveal()).isEqualTo("hunter2+/:@x");
    assertThat(settings.toString()).doesNotContain("hunter2");
  }

  @ParameterizedTest
  @Tag("safe-output")
  @ValueSource(
      strings = {
        "ada:hunter2@registry",
        "file:///hunter2",
        "http://ada:123/hunter2@registry",
        "http://ada:hunter2%zz@registry",
        "http://ada:hunter2@registry/a b",
        "http://ada:hunter2@registry:99999",
        "http://registry?token=hunter2",
        "http://ada:hunter2@one:8081,http://two:8081"
      })
  void aBadUrlIsRefusedWithoutBeingQuoted(String url) {
    WeirException error = failure(Errors.CONFIGURATION_INVALID, () -> registry(url).build());

    assertThat(error.field(ErrorField.SETTING)).isEqualTo("registry");
    assertThat(error.explain(ErrorField.Visibility.RECORD_CONTENT)).doesNotContain("hunter2");
    assertThat(error).hasNoCause();
  }

  @Test
  void aWrongSettingIsNamed() {
    assertRefused("schema", registry("http://registry").schema("\"int\""));
    assertRefused("schema", AvroSettings.builder().schema("{\"type\": \"record\"}"));
    assertRefused("reader_schema", registry("http://registry").readerSchema("\"Unknown\""));
    assertRefused("user", registry("http://ada:one@registry").user("bob"));
    assertRefused("user", registry("http://registry").user("a:b"));
    assertRefused("password", registry("http://registry").password(Secret.of("one")));
    assertRefused("timeout", registry("http://registry").timeout(Duration.ZERO));
    assertRefused("user", AvroSettings.builder().user("ada"));
  }

  private static AvroSettings.Builder registry(String url) {
    return AvroSettings.builder().registry(url);
  }

  private static void assertRefused(String setting, AvroSettings.Builder settings) {
    assertThat(failure(Errors.CONFIGURATION_INVALID, settings::build).field(ErrorField.SETTING))
        .isEqualTo(setting);
  }
}
