package dev.weir.api;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import java.time.Duration;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks for the constructors of settings records. */
public final class Settings {
  private static final int MAX_DAYS = 366;

  /**
   * Other tools' templates: a field in braces, or a strftime code that starts no word or URL
   * escape.
   */
  private static final Pattern TEMPLATE =
      Pattern.compile("\\{\\{|%\\{|\\{[\\p{L}_][\\w.]*}|%[YymdHMSjF](?!\\p{Alnum})");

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

  /**
   * Refuses a name that is written like a template, in a setting that fills in nothing.
   *
   * @param remedy names the setting that does it, or says what to do instead
   */
  public static void requireLiteral(String value, String setting, String remedy) {
    if (TEMPLATE.matcher(value).find()) {
      throw Errors.CONFIGURATION_INVALID
          .because("is written like a template, but no field or time is filled in here")
          .with(ErrorField.SETTING, setting)
          .with(ErrorField.REMEDY, remedy);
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
