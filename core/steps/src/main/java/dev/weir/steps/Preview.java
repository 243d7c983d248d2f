package dev.weir.steps;

import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of running the steps on a source's first records. It holds the records' contents.
 *
 * @param stages {@code decode}, each step, and then each sink that has a {@code when}
 * @param failure what cut the preview short, such as a source that cannot be reached
 */
public record Preview(List<Stage> stages, @Nullable WeirException failure) {
  /**
   * One stage's work.
   *
   * @param records what came out
   * @param filtered the inputs that it dropped on purpose
   * @param whyFiltered why it drops records, such as {@code the condition is false}
   * @param failed the inputs that failed, whatever the stage's policy
   * @param unseen the fields that it read and no record had
   */
  public record Stage(
      String name,
      List<Row> records,
      List<Row> filtered,
      String whyFiltered,
      List<Failure> failed,
      List<UnseenField> unseen) {
    /** The form for JSON. */
    public Row toRow() {
      return Row.of("stage", name)
          .with("records", records)
          .with("filtered", filtered)
          .with("failed", failed.stream().map(Failure::toRow).toList())
          .with("unseen_fields", unseen.stream().map(UnseenField::toRow).toList());
    }
  }

  /**
   * An input that failed.
   *
   * @param record null if it could not be decoded
   * @param line the source's line, or 0 if it has none
   * @param explanation may quote the record
   */
  public record Failure(@Nullable Row record, long line, String code, String explanation) {
    Row toRow() {
      return Row.of("code", code)
          .with("explanation", explanation)
          .with("line", line == 0 ? null : line)
          .with("record", record);
    }
  }
}
