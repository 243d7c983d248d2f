package dev.weir.api.format;

/** An input's decimal separator. Of point and comma, the other may group thousands. */
public enum DecimalSeparator {
  POINT,
  COMMA,

  /**
   * A point is assumed, so {@code 1.234} has decimals. A number such as {@code 12,5} is refused,
   * since it contradicts the assumption.
   */
  LIKELY_POINT,

  /**
   * Each number is read if it can mean one thing only: {@code 12,5} and {@code 12.5}, but not
   * {@code 1.234}.
   */
  EITHER
}
