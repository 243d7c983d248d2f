package dev.weir.json;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.toolkit.framing.Encodings;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonToken;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.UnexpectedEndOfInputException;

/** The record errors of JSON input. Their reasons name the cause and never quote the input. */
final class JsonFailures {
  private static final String ONE_PER_LINE =
      "Write whole objects, each beginning on a line of its own, or one array of objects.";

  /** The characters that are shown on each side of a mistake. */
  private static final int SHOWN = 20;

  private JsonFailures() {}

  static WeirException unclosedArray() {
    return fault(
        "the JSON array has no closing bracket, so the input may be cut short",
        "Check that it is whole.");
  }

  static WeirException neverEnds(int limit) {
    return fault(
        "an object is still open at the end of the input, and over max_record_size ("
            + limit
            + " bytes)",
        "Close its brackets: the records after it cannot be told apart.");
  }

  static WeirException tooDeep(int limit) {
    return fault("the record nests deeper than max_depth (" + limit + ")", "Raise max_depth.");
  }

  static WeirException zeroBytes() {
    return fault(
        "the text has zero bytes, so it is UTF-16, UTF-32 or binary data and not UTF-8",
        Encodings.REMEDY);
  }

  static WeirException notAnObject(@Nullable JsonToken first) {
    return fault(
        switch (first) {
          case null -> "the record is empty, and not a JSON object";
          case START_ARRAY -> "the record is a JSON array, not an object";
          default -> "the record is not a JSON object; it may be part of a pretty-printed one";
        },
        ONE_PER_LINE);
  }

  static WeirException trailingContent(String text) {
    if (text.contains("}\r{")) {
      return fault("lines end in a bare carriage return", "Save the input with LF or CRLF.");
    }
    return fault("more text follows the object, as in a JSON array of objects", ONE_PER_LINE);
  }

  static WeirException duplicateKey() {
    return fault("an object has the same key twice", "Give each key once.");
  }

  static WeirException numberOutOfRange() {
    return fault(
        "a number's exponent puts its last digit over 10,000 places from the point",
        "Send such a number as a string.");
  }

  static WeirException malformed(JacksonException cause, String text) {
    TokenStreamLocation location = cause.getLocation();
    int position = location == null ? 0 : Math.clamp(location.getCharOffset(), 0, text.length());
    if (cause instanceof StreamConstraintsException) {
      return fault(
          "a number is too long, with over 1,000 digits, or a key with over 50,000 characters",
          "Send it as a string value.");
    }
    if (cause instanceof UnexpectedEndOfInputException || position == text.length()) {
      return fault(
          "the record ends too early: it is cut short, or lacks a closing quote or bracket",
          "Check that it is whole.");
    }
    // Jackson's message recommends its Java API, so the text near the mistake is shown instead.
    return Errors.DECODE_FAILED
        .because(
            "the text is not valid JSON near "
                + describe(text, position)
                + likelyCause(text, position))
        .with(
            ErrorField.VALUE,
            text.substring(
                Math.max(0, position - SHOWN), Math.min(text.length(), position + SHOWN)));
  }

  private static String describe(String text, int position) {
    int lineStart = text.lastIndexOf('\n', position - 1) + 1;
    long line = 1 + text.chars().limit(lineStart).filter(each -> each == '\n').count();
    return "character " + (position - lineStart + 1) + (line == 1 ? "" : " of its line " + line);
  }

  private static String likelyCause(String text, int position) {
    String before = text.substring(0, position).strip();
    char found = text.charAt(position);
    boolean closes = found == '}' || found == ']';
    if (before.endsWith("NaN") || before.endsWith("Infinity")) {
      return ": NaN and Infinity must be in quotes";
    }
    if (closes && before.endsWith(",")) {
      return ": a comma comes before a closing bracket";
    }
    if (closes && before.isEmpty()) {
      return ": it is the end of a pretty-printed object or of a JSON array";
    }
    if (found == '\'') {
      return ": text and keys must be in double quotes";
    }
    if (found < ' ') {
      return ": a tab, line break or other control character in text must be escaped";
    }
    return "#/`".indexOf(found) >= 0 ? ": JSON has no comments or Markdown fences" : "";
  }

  private static WeirException fault(String reason, String remedy) {
    return Errors.DECODE_FAILED.because(reason).with(ErrorField.REMEDY, remedy);
  }
}
