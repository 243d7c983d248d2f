package dev.weir.api.error;

import java.util.List;

/**
 * A named detail of a failure.
 *
 * @param maxLength the characters kept of a value
 */
public record ErrorField(String name, Visibility visibility, int maxLength) {
  public static final ErrorField STAGE = publicField("stage");
  public static final ErrorField SINK = publicField("sink");
  public static final ErrorField SETTING = publicField("setting");

  /** The pipeline file and line of a step or setting, where {@link #FILE} is that of the input. */
  public static final ErrorField DEFINED_AT = publicField("defined_at");

  public static final ErrorField FILE = publicField("file");
  public static final ErrorField LINE = publicField("line");
  public static final ErrorField LANE = publicField("lane");
  public static final ErrorField OFFSET = publicField("offset");

  /** A topic, table or subject. */
  public static final ErrorField RESOURCE = publicField("resource");

  /** A server's host and port, without credentials, path or query. */
  public static final ErrorField SERVER = publicField("server");

  /** The server's own number or name for the error. */
  public static final ErrorField SERVER_CODE = publicField("server_code");

  /** The path of a field or column, such as {@code events.value}. */
  public static final ErrorField FIELD = publicField("field");

  /** What is wrong, in our own words. It may name types, limits and settings, but no values. */
  public static final ErrorField REASON = publicField("reason");

  /** The file that holds a bug's stack trace. */
  public static final ErrorField TRACE = publicField("trace");

  /** What to do, where the descriptor's advice is too general. */
  public static final ErrorField REMEDY = publicField("remedy");

  /** A detail for maintainers, such as the class of a library's exception. */
  public static final ErrorField DETAIL = new ErrorField("detail", Visibility.DIAGNOSTIC, 1_000);

  /** The offending value. */
  public static final ErrorField VALUE = new ErrorField("value", Visibility.RECORD_CONTENT, 200);

  /** The words of a server, a library or a user's exception, any of which may quote a record. */
  public static final ErrorField MESSAGE =
      new ErrorField("message", Visibility.RECORD_CONTENT, 2_000);

  /** The fields that every descriptor declares, in the order in which they are shown. */
  static final List<ErrorField> COMMON =
      List.of(
          STAGE,
          SINK,
          SETTING,
          DEFINED_AT,
          FILE,
          LINE,
          LANE,
          OFFSET,
          SERVER,
          SERVER_CODE,
          RESOURCE,
          FIELD,
          REASON,
          VALUE,
          MESSAGE,
          DETAIL,
          TRACE,
          REMEDY);

  /** Who may see a field, from the widest audience to none. */
  public enum Visibility {
    /** Logs, standard error and unauthenticated replies. */
    PUBLIC,
    /** Verbose output. */
    DIAGNOSTIC,
    /** Stored error records, which hold the record anyway. */
    RECORD_CONTENT,
    /** Nobody. */
    SECRET
  }

  private static ErrorField publicField(String name) {
    return new ErrorField(name, Visibility.PUBLIC, 1_000);
  }

  /** Truncates a value and replaces control characters, so that it cannot forge other output. */
  String bound(String value) {
    String kept = value.length() <= maxLength ? value : value.substring(0, maxLength) + "...";
    for (int i = 0; i < kept.length(); i++) {
      if (Character.isISOControl(kept.charAt(i))) {
        kept = kept.replace(kept.charAt(i), ' ');
      }
    }
    return kept;
  }
}
