package dev.weir.api;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Checks for the constructors of settings records. */
public final class Settings {
  private static final int MAX_DAYS = 366;

  private Settings() {}

  /**
   * @param setting the key as YAML spells it
   * @param rule what a right value is like; it never quotes a secret
   */
  public static void require(boolean holds, String setting, String rule) {
    if (!holds) {
      throw Errors.CONFIGURATION_INVALID.because(rule).with(ErrorField.SETTING, setting);
    }
  }

  public static void requirePositive(Duration value, String setting) {
    require(
        value.isPositive() && value.toDays() <= MAX_DAYS,
        setting,
        "must be longer than zero, and at most a year");
  }

  public static <T> T required(@Nullable T value, String setting) {
    if (value == null) {
      throw Errors.CONFIGURATION_MISSING
          .because("has no default")
          .with(ErrorField.SETTING, setting);
    }
    return value;
  }
}
