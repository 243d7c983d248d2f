package dev.weir.cli;

import static dev.weir.cli.Terminal.escape;
import static dev.weir.cli.Terminal.format;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.report.ErrorRecord;
import dev.weir.json.Json;
import dev.weir.replay.DamagedRecords;
import dev.weir.replay.ErrorGroup;
import dev.weir.replay.ReplayReport;
import dev.weir.toolkit.framing.Encodings;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Formats error records and replay reports. It escapes line feeds, so no record forges a line. */
final class ErrorText {
  private static final int MAX_EXAMPLE_LENGTH = 300;

  private ErrorText() {}

  static String count(long records) {
    return format("%,d error %s", records, records == 1 ? "record" : "records");
  }

  static String of(ErrorGroup group) {
    ErrorRecord example = group.example();
    ErrorRecord.Original original = example.original();
    String content =
        example.current() == null && original != null
            ? bytes(original.value())
            : Json.text(example.current());
    String field = group.field() == null ? "" : "  field " + escape(group.field());
    return String.join(
        "\n",
        format("%,d  %s  %s%s", group.count(), escape(group.stage()), group.code(), field),
        "  first    " + group.first(),
        "  last     " + group.last(),
        "  example  " + example.id() + "  " + place(example),
        "           " + escape(example.explanation()),
        "           "
            + (content.length() > MAX_EXAMPLE_LENGTH
                ? content.substring(0, MAX_EXAMPLE_LENGTH) + "..."
                : content));
  }

  static String line(ErrorRecord record) {
    return escape(
        String.join(
            "  ",
            record.id(),
            record.time().toString(),
            record.stage(),
            record.code(),
            place(record),
            record.explanation()));
  }

  static String details(ErrorRecord record) {
    StringJoiner lines = new StringJoiner("\n");
    BiConsumer<String, @Nullable Object> add =
        (name, value) -> {
          if (value != null) {
            lines.add(format("%-14s%s", name, escape(value.toString())));
          }
        };
    add.accept("id", record.id());
    add.accept("time", record.time());
    add.accept("stage", record.stage());
    add.accept("sink", record.sink());
    add.accept("code", record.code());
    add.accept("field", record.field());
    add.accept("explanation", record.explanation());
    add.accept("position", place(record));
    add.accept("child", record.child() == 0 ? null : record.child());
    add.accept("replays", record.replays());
    add.accept("pipeline hash", record.pipelineHash());
    record
        .headers()
        .forEach(each -> add.accept("header", each.name() + ": " + bytes(each.value())));
    ErrorRecord.Original original = record.original();
    if (original != null) {
      add.accept("key", original.key() == null ? null : bytes(original.key()));
      new TreeMap<>(original.decoding())
          .forEach((name, note) -> add.accept("decoding", name + ": " + note));
      add.accept("original", bytes(original.value()));
      add.accept("edit", original.edit() == null ? null : bytes(original.edit().payload().value()));
    }
    add.accept(
        record.currentEdited() ? "edited value" : "current",
        record.current() == null ? null : Json.text(record.current()));
    return lines.toString();
  }

  static String of(ReplayReport report) {
    String text =
        format(
            "%s %s: delivered %,d, filtered %,d, failed again %,d, not sent %,d; rows written %,d",
            report.dryRun() ? "Dry run of" : "Replay of",
            count(report.chosen()),
            report.delivered(),
            report.filtered(),
            report.failedAgain(),
            report.left(),
            report.written());
    return report.dryRun()
        ? text + "\nNothing was written, so a sink may still reject rows that fit its columns."
        : text;
  }

  static String of(DamagedRecords damage) {
    String lines = damage.count() == 1 ? "%,d stored line is" : "%,d stored lines are";
    return format("Passed over and kept, since " + lines + " damaged: ", damage.count())
        + escape(String.join(", ", damage.places()))
        + (damage.count() > damage.places().size() ? ", ..." : "");
  }

  private static String place(ErrorRecord record) {
    ErrorRecord.Position at = record.position();
    return escape(
        at.line() > 0 ? at.lane().stream() + ":" + at.line() : at.lane() + "@" + at.offset());
  }

  private static String bytes(byte @Nullable [] bytes) {
    if (bytes == null) {
      return "null";
    }
    return Encodings.isUtf8(ByteBuffer.wrap(bytes))
        ? escape(new String(bytes, UTF_8))
        : "base64:" + Base64.getEncoder().encodeToString(bytes);
  }
}
