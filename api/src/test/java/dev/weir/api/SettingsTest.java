package dev.weir.api;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "ev_{{type}}",
        "ev_{{ .type }}",
        "ev_{type}",
        "logs-%{+YYYY}",
        "arch/%Y-%m-%d",
        "day_%d",
        "%F"
      })
  void refusesTheTemplatesOfOtherTools(String name) {
    assertThatThrownBy(() -> Settings.requireLiteral(name, "table", "Use table_from."))
        .hasMessageContainingAll("core.configuration.invalid", "table", "Use table_from.");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "orders",
        "top 10%",
        "100%done",
        "/hooks/%d0%b0%F0%9F%98%80?a=%20",
        "{6F9619FF-8B86}"
      })
  void acceptsNamesThatOnlyHaveTheSameCharacters(String name) {
    assertThatCode(() -> Settings.requireLiteral(name, "table", "")).doesNotThrowAnyException();
  }
}
