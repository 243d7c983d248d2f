package dev.weir.cli;

import static dev.weir.cli.Terminal.format;

import dev.weir.api.report.Counts;
import dev.weir.api.report.ExitReport;
import dev.weir.api.report.StageCounts;
import dev.weir.api.type.Row;
import dev.weir.steps.UnseenField;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The summary of a run, as text and as JSON. It holds no secrets and no record's contents. */
record RunSummary(ExitReport report, List<UnseenField> unseen) {

  /** With {@code verbose}, every stage has a line; else only those that made error records. */
  String text(boolean verbose) {
    Counts counts = report.counts();
    StringJoiner lines = new StringJoiner("\n");
    double seconds = report.elapsed().toMillis() / 1e3;
    lines.add(format("%s %s in %.1f s: %s", report.pipeline(), report.status(), seconds, counts));
    for (var stage : counts.stages().entrySet()) {
      if (verbose || stage.getValue().sentToError() > 0) {
        lines.add("  " + stage.getKey() + ": " + describe(stage.getValue(), verbose));
      }
    }
    unseen.forEach(field -> lines.add("  " + field.sentence()));
    if (counts.errors() > 0) {
      lines.add("Error records: " + errorsAt());
    }
    return lines.toString();
  }

  Row row() {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("status", report.status().toString());
    fields.putAll(report.counts().toRow());
    fields.put("errors_at", report.counts().errors() > 0 ? errorsAt() : null);
    fields.put("code", report.failure() == null ? null : report.failure().code());
    fields.put("elapsed_ms", report.elapsed().toMillis());
    if (!unseen.isEmpty()) {
      fields.put("unseen_fields", unseen.stream().map(UnseenField::toRow).toList());
    }
    return Row.copyOf(fields);
  }

  /** The error destination. Files are shown as a plain glob, which a shell accepts. */
  private String errorsAt() {
    return report.errorDestination().replaceFirst("^file:", "");
  }

  private static String describe(StageCounts stage, boolean verbose) {
    long errors = stage.sentToError();
    return verbose
        ? format(
            "passed %,d, filtered %,d, skipped %,d, errors %,d",
            stage.passed(), stage.filtered(), stage.skipped(), errors)
        : format("%,d %s", errors, errors == 1 ? "error" : "errors");
  }
}
