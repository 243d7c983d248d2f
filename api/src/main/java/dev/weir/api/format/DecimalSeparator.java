package dev.weir.api.format;

/** What is known of the mark before an input's decimals. The other mark may group thousands. */
public enum DecimalSeparator {
  POINT,
  COMMA,

  /**
   * Not stated, so {@code 1.234} has decimals. A number such as {@code 12,5} is refused, since it
   * shows that this may be wrong.
   */
  LIKELY_POINT,

  /**
   * Each number is read if it can mean one thing only: {@code 12,5} and {@code 12.5}, but not
   * {@code 1.234}.
   */
  EITHER
}
