package dev.weir.cli;

import static dev.weir.cli.Terminal.format;
import static java.util.Objects.requireNonNull;

import dev.weir.FailureSummary;
import dev.weir.api.type.Row;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Formats the API's replies for the terminal. Ages are measured on the server's clock. */
final class StatusText {
  private StatusText() {}

  static String overview(Row reply) {
    Instant now = time(reply, "time");
    List<Row> pipelines = rows(reply, "pipelines");
    StringJoiner text = new StringJoiner("\n\n");
    text.add(pipelines.isEmpty() ? "No pipelines." : table(pipelines, now));
    pipelines.forEach(pipeline -> problems(pipeline, now).forEach(text::add));
    for (Row file : rows(reply, "invalid_files")) {
      if (file.get("pipeline") == null) {
        rows(file, "problems").forEach(each -> text.add("Not running: " + failure(each)));
      }
    }
    return text.toString();
  }

  static String detail(Row pipeline) {
    Instant now = time(pipeline, "time");
    List<Row> stages = rows(pipeline, "stages");
    TextTable<Row> table = new TextTable<>(stages).column("STAGE", each -> cell(each.get("name")));
    for (String count : List.of("in", "passed", "filtered", "skipped")) {
      table.column(count.toUpperCase(Locale.ROOT), cellOf("counts", count));
    }
    table.column("ERRORS", cellOf("counts", "sent_to_error"));
    StringJoiner text = new StringJoiner("\n\n");
    text.add(table(List.of(pipeline), now)).add(String.join("\n", table.lines()));
    stages.forEach(stage -> openBreakers(stage).forEach(text::add));
    problems(pipeline, now).forEach(text::add);
    return text.toString();
  }

  static String headline(Row pipeline) {
    return pipeline.get("name")
        + " is "
        + pipeline.get("status")
        + (pipeline.get("cause") instanceof Row cause ? " (" + cause.get("code") + ")" : "");
  }

  static String failure(FailureSummary failure) {
    StringJoiner lines = new StringJoiner("\n  ").add(failure.code() + ": " + failure.message());
    failure.fields().forEach((name, value) -> lines.add(name + ": " + value));
    return lines.add(failure.remedy()).toString();
  }

  private static String failure(Row failure) {
    return failure(FailureSummary.fromRow(failure));
  }

  private static String table(List<Row> pipelines, Instant now) {
    TextTable<Row> table = new TextTable<>(pipelines);
    table.column("NAME", each -> cell(each.get("name")));
    table.column("STATUS", each -> cell(each.get("status")));
    table.column("FOR", each -> duration(time(each, "since"), now));
    for (String count : List.of("read", "written", "errors")) {
      table.column(count.toUpperCase(Locale.ROOT), cellOf("counts", count));
    }
    table.column("READ/S", cellOf("rate", "read")).column("LAG", cellOf("lag", "records"));
    return String.join("\n", table.lines());
  }

  private static List<String> problems(Row pipeline, Instant now) {
    Object name = pipeline.get("name");
    List<String> problems = new ArrayList<>();
    if (pipeline.get("alert") instanceof Row alert) {
      String ago = duration(time(alert, "time"), now);
      problems.add(
          name + " " + alert.get("status") + " " + ago + " ago: " + failure(row(alert, "cause")));
    }
    if ("recovering".equals(pipeline.get("status"))) {
      String next =
          pipeline.get("retry") instanceof Row retry
              ? ", with attempt " + retry.get("attempt") + " in " + duration(now, time(retry, "at"))
              : "";
      problems.add(name + " is recovering" + next + ": " + failure(row(pipeline, "cause")));
    }
    for (Row problem : rows(pipeline, "file_problems")) {
      problems.add(name + " has an edit that is not in use: " + failure(problem));
    }
    return problems;
  }

  private static Stream<String> openBreakers(Row stage) {
    return rows(stage, "shards").stream()
        .flatMap(shard -> rows(shard, "replicas").stream())
        .filter(replica -> "open".equals(replica.get("breaker")))
        .map(replica -> stage.get("name") + ": the breaker of " + replica.get("name") + " is open");
  }

  private static Function<Row, String> cellOf(String section, String name) {
    return each -> cell(row(each, section).get(name));
  }

  private static String cell(@Nullable Object value) {
    return switch (value) {
      case null -> "-";
      case Long count -> format("%,d", count);
      case Number rate -> format("%,.0f", rate.doubleValue());
      default -> Terminal.escape(value.toString());
    };
  }

  /** Uses the largest unit that gives at least 2, such as {@code 90s} or {@code 3h}. */
  private static String duration(Instant from, Instant to) {
    long seconds = Math.max(0, Duration.between(from, to).plusMillis(500).toSeconds());
    if (seconds < 2 * 3_600) {
      return seconds < 120 ? seconds + "s" : seconds / 60 + "m";
    }
    return seconds < 2 * 86_400 ? seconds / 3_600 + "h" : seconds / 86_400 + "d";
  }

  private static Instant time(Row row, String name) {
    return Instant.parse(String.valueOf(row.get(name)));
  }

  private static Row row(Row row, String name) {
    return (Row) requireNonNull(row.get(name));
  }

  private static List<Row> rows(Row row, String name) {
    return ((List<?>) requireNonNull(row.get(name))).stream().map(Row.class::cast).toList();
  }
}
