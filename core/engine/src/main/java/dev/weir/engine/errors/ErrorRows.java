package dev.weir.engine.errors;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.report.ErrorRecord.Original;
import dev.weir.api.report.ErrorRecord.Position;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Meta;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The stored form of an error record: a struct that survives a trip through JSON unchanged. */
public final class ErrorRows {
  public static final long FORMAT_VERSION = 1;

  private static final FieldNames RECORD =
      names(
          "format_version id payload_id pipeline pipeline_hash time stage sink code explanation"
              + " field position child lineage replays headers original current current_types"
              + " current_edited key java_chain");
  private static final FieldNames POSITION = names("stream part offset line timestamp");
  private static final FieldNames ORIGINAL = names("value key format decoding");
  private static final FieldNames LINEAGE = names("path fan_outs");
  private static final FieldNames HEADER = names("name value");
  private static final FieldNames TEXT = names("text");
  private static final FieldNames BASE64 = names("base64");

  private ErrorRows() {}

  public static Row toRow(ErrorRecord record) {
    Original original = record.original();
    return toRow(record, fromNotes(original == null ? Map.of() : original.decoding()));
  }

  /** {@code notes} is what {@link #fromNotes} gives for the decoding of the original, if any. */
  static Row toRow(ErrorRecord record, Row notes) {
    Position position = record.position();
    Original original = record.original();
    return row(
        RECORD,
        FORMAT_VERSION,
        record.id(),
        record.payloadId(),
        record.pipeline(),
        record.pipelineHash(),
        record.time(),
        record.stage(),
        record.sink(),
        record.code(),
        record.explanation(),
        record.field(),
        row(
            POSITION,
            position.lane().stream(),
            position.lane().part(),
            position.offset(),
            position.line() == 0 ? null : position.line(),
            position.timestamp()),
        (long) record.child(),
        fromLineage(record.lineage()),
        (long) record.replays(),
        fromHeaders(record.headers()),
        original == null ? null : fromOriginal(original, notes),
        record.current(),
        ValueTypes.of(record.current()),
        record.currentEdited(),
        fromBytes(record.key()),
        record.javaChain());
  }

  /** Reads what {@link #toRow} made, also after its times have become text. */
  public static ErrorRecord fromRow(Row row) {
    requireVersion(row.get("format_version"));
    try {
      return new ErrorRecord(
          text(row, "id"),
          text(row, "payload_id"),
          text(row, "pipeline"),
          text(row, "pipeline_hash"),
          Instant.parse(text(row, "time")),
          text(row, "stage"),
          (String) row.get("sink"),
          text(row, "code"),
          text(row, "explanation"),
          (String) row.get("field"),
          position((Row) field(row, "position")),
          Math.toIntExact((Long) field(row, "child")),
          row.get("lineage") instanceof Row lineage ? lineage(lineage) : null,
          Math.toIntExact((Long) field(row, "replays")),
          headers(row),
          row.get("original") instanceof Row original ? original(original) : null,
          ValueTypes.restore(row.get("current"), row.get("current_types")),
          Boolean.TRUE.equals(row.get("current_edited")),
          toBytes(row.get("key")),
          (Boolean) row.get("java_chain"));
    } catch (RuntimeException e) {
      throw Errors.STATE_CORRUPTED
          .causedBy(e)
          .with(ErrorField.REASON, "an error record is incomplete");
    }
  }

  public static void requireVersion(@Nullable Object stored) {
    if (!(stored instanceof Long version)) {
      throw Errors.STATE_CORRUPTED.because("a stored row has no format_version");
    }
    if (version != FORMAT_VERSION) {
      throw Errors.VERSION_UNSUPPORTED.because(
          "not an error record of format version " + FORMAT_VERSION);
    }
  }

  private static @Nullable Row fromLineage(ErrorRecord.@Nullable Lineage lineage) {
    if (lineage == null) {
      return null;
    }
    Long[] path = new Long[lineage.path().size()];
    for (int level = 0; level < path.length; level++) {
      path[level] = (long) lineage.path().get(level);
    }
    return row(LINEAGE, Arrays.asList(path), lineage.fanOuts());
  }

  private static ErrorRecord.Lineage lineage(Row row) {
    return new ErrorRecord.Lineage(
        ((List<?>) field(row, "path")).stream().map(each -> Math.toIntExact((Long) each)).toList(),
        ((List<?>) field(row, "fan_outs")).stream().map(String.class::cast).toList());
  }

  private static Position position(Row row) {
    return new Position(
        new Lane(text(row, "stream"), text(row, "part")),
        (Long) field(row, "offset"),
        row.get("line") instanceof Long line ? line : 0,
        row.get("timestamp") == null ? null : Instant.parse(text(row, "timestamp")));
  }

  private static List<Row> fromHeaders(List<Meta.Header> headers) {
    return headers.isEmpty()
        ? List.of()
        : headers.stream().map(each -> row(HEADER, each.name(), fromBytes(each.value()))).toList();
  }

  private static List<Meta.Header> headers(Row owner) {
    return ((List<?>) field(owner, "headers"))
        .stream()
            .map(Row.class::cast)
            .map(row -> new Meta.Header(text(row, "name"), toBytes(row.get("value"))))
            .toList();
  }

  private static Row fromOriginal(Original original, Row notes) {
    Row row =
        row(
            ORIGINAL,
            fromBytes(original.value()),
            fromBytes(original.key()),
            original.format(),
            notes);
    if (original.edit() instanceof ErrorRecord.Edit(var headers, var payload)) {
      Row edit = fromOriginal(payload, fromNotes(payload.decoding()));
      return row.with("edit", edit.with("headers", fromHeaders(headers)));
    }
    return row;
  }

  static Row fromNotes(Map<String, String> decoding) {
    return Row.copyOf(new TreeMap<>(decoding));
  }

  private static Original original(Row row) {
    Row notes = (Row) field(row, "decoding");
    return new Original(
        toBytes(row.get("value")),
        toBytes(row.get("key")),
        text(row, "format"),
        notes.keySet().stream()
            .collect(Collectors.toUnmodifiableMap(name -> name, name -> text(notes, name))),
        row.get("edit") instanceof Row edit
            ? new ErrorRecord.Edit(headers(edit), original(edit.without("edit")))
            : null);
  }

  /** Bytes that are plain text are stored as text, so that people can read and search them. */
  private static @Nullable Row fromBytes(byte @Nullable [] bytes) {
    if (bytes == null) {
      return null;
    }
    String text = hasControls(bytes) ? null : new String(bytes, UTF_8);
    // Bytes that are not UTF-8 are decoded as U+FFFD.
    boolean plain =
        text != null && (text.indexOf('\uFFFD') < 0 || Arrays.equals(text.getBytes(UTF_8), bytes));
    return plain ? row(TEXT, text) : row(BASE64, Base64.getEncoder().encodeToString(bytes));
  }

  private static boolean hasControls(byte[] bytes) {
    for (byte each : bytes) {
      if (each >= 0 && each < ' ' && !Character.isWhitespace(each)) {
        return true;
      }
    }
    return false;
  }

  private static byte @Nullable [] toBytes(@Nullable Object stored) {
    if (!(stored instanceof Row row)) {
      return null;
    }
    return row.get("text") instanceof String text
        ? text.getBytes(UTF_8)
        : Base64.getDecoder().decode(text(row, "base64"));
  }

  private static String text(Row row, String name) {
    return field(row, name).toString();
  }

  private static Object field(Row row, String name) {
    return requireNonNull(row.get(name), name);
  }

  private static Row row(FieldNames names, @Nullable Object... values) {
    return Row.wrap(names, values);
  }

  private static FieldNames names(String spaced) {
    return FieldNames.of(List.of(spaced.split(" ")));
  }
}
