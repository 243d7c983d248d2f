package dev.weir.testkit;

import dev.weir.api.error.Errors;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Meta;
import dev.weir.api.type.Row;
import dev.weir.engine.errors.ErrorRows;
import dev.weir.toolkit.text.ValueText;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds the error records that {@link SinkContract} writes, and extracts the parts that it checks.
 */
final class SampleErrors {
  private SampleErrors() {}

  static Row errorRecord(String id, byte[] original, @Nullable Row current) {
    return ErrorRows.toRow(
        new ErrorRecord(
            id,
            "payload-" + id,
            "test",
            "hash",
            Instant.parse("2023-11-14T22:13:20.123Z"),
            "check",
            null,
            Errors.CHECK_FAILED.code(),
            "The record failed a check",
            null,
            new ErrorRecord.Position(new Lane("orders", "0"), 7, 0, null),
            0,
            null,
            0,
            List.of(new Meta.Header("trace", original)),
            new ErrorRecord.Original(original, null, "json", Map.of()),
            current,
            false,
            null,
            false));
  }

  static List<String> keptVersions(Row errorRecord) {
    return Stream.of("id", "original", "current")
        .map(key -> ValueText.of(Objects.requireNonNullElse(errorRecord.get(key), "null")))
        .toList();
  }
}
