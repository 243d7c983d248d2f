package dev.weir.csv;

/** White space as spreadsheets and web pages leave it. */
final class Spaces {
  private Spaces() {}

  /** Makes no-break spaces plain ones, and drops those at either end. */
  static String strip(String text) {
    return text.replace('\u00A0', ' ').replace('\u202F', ' ').replace('\u2009', ' ').strip();
  }
}
