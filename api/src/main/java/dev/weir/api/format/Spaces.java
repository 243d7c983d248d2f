package dev.weir.api.format;

/** White space as spreadsheets and web pages leave it. */
public final class Spaces {
  private Spaces() {}

  /** Makes no-break spaces plain ones, and drops those at either end. */
  public static String strip(String text) {
    return text.replace('\u00A0', ' ').replace('\u202F', ' ').replace('\u2009', ' ').strip();
  }
}
