package dev.weir.api;

import static java.util.Objects.requireNonNull;

import java.util.function.Supplier;

/** A password or token. It never shows in {@link #toString()}, so settings can be printed. */
public final class Secret {
  private final Supplier<String> value;

  private Secret(Supplier<String> value) {
    this.value = value;
  }

  public static Secret of(String value) {
    requireNonNull(value, "value");
    return new Secret(() -> value);
  }

  /** A secret that is read anew at each use, so that it can be rotated. */
  public static Secret from(Supplier<String> value) {
    return new Secret(value);
  }

  public String reveal() {
    return value.get();
  }

  @Override
  public String toString() {
    return "<redacted>";
  }
}
