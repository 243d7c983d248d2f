package dev.weir.replay.store;

import static dev.weir.replay.store.IdTableTest.id;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.replay.ErrorFilter;
import java.util.List;
import org.junit.jupiter.api.Test;

final class ErrorIndexTest {
  private final ErrorIndex index = new ErrorIndex("orders");

  @Test
  void onlyTheLatestFailureOfAnIdIsListedInAnyOrderOfReading() {
    add(0, 1, 20, "check");
    add(0, 1, 10, "check");
    add(0, 2, 10, "check");
    add(0, 2, 20, "check");

    assertThat(listed(ErrorFilter.ALL)).containsExactly(version(1, 20), version(2, 20));
  }

  @Test
  void resolutionHidesThatFailureButNotALaterOne() {
    add(0, 1, 10, "check");
    apply(Resolution.State.DELIVERED, version(1, 10));
    assertThat(listed(ErrorFilter.ALL)).isEmpty();

    add(0, 1, 11, "check");
    assertThat(listed(ErrorFilter.ALL)).containsExactly(version(1, 11));
  }

  @Test
  void resolutionMayBeReadBeforeItsRecord() {
    apply(Resolution.State.PURGED, version(1, 10));
    add(0, 1, 10, "check");

    assertThat(listed(ErrorFilter.ALL)).isEmpty();
  }

  @Test
  void batchIsUnfinishedUntilItsTokenIsResolved() {
    add(0, 1, 10, "check");
    add(0, 2, 10, "check");

    apply(Resolution.State.SENDING, version(1, 10), version(2, 10));
    assertThat(index.unfinishedBatches()).containsExactly(new int[] {0, 1});

    apply(Resolution.State.DELIVERED, version(1, 10));
    assertThat(index.unfinishedBatches()).isEmpty();
    assertThat(listed(ErrorFilter.ALL)).containsExactly(version(2, 10));
  }

  @Test
  void filterIncludesItsStartAndExcludesItsEnd() {
    add(0, 1, 10, "check");
    add(0, 2, 15, "decode");
    add(0, 3, 20, "check");
    ErrorFilter range =
        ErrorFilter.ALL.withTime(RecordVersion.timeOf(10), RecordVersion.timeOf(20));

    assertThat(listed(range)).containsExactly(version(1, 10), version(2, 15));
    assertThat(listed(range.withStage("check"))).containsExactly(version(1, 10));
  }

  @Test
  void segmentIsNeededForAListedRecordOrForAnotherPipeline() {
    add(0, 1, 10, "check");
    add(1, 2, 10, "check");
    index.add(2, 0, fields("other", 3, 10, "check"));
    apply(Resolution.State.PURGED, version(1, 10));

    assertThat(index.neededSegments().stream()).containsExactly(1, 2);
  }

  private void add(int segment, int number, long nanos, String stage) {
    index.add(segment, 0, fields("orders", number, nanos, stage));
  }

  private void apply(Resolution.State state, RecordVersion... records) {
    index.apply(new Resolution("orders", "token", state, List.of(records)));
  }

  private List<RecordVersion> listed(ErrorFilter filter) {
    return index.select(filter).stream().mapToObj(index::version).toList();
  }

  private static IndexedFields fields(String pipeline, int number, long nanos, String stage) {
    return new IndexedFields(
        id(number),
        id(number),
        pipeline,
        nanos,
        new IndexedFields.Kind(stage, "code", "", "hash"),
        true,
        false);
  }

  private static RecordVersion version(int number, long nanos) {
    return new RecordVersion(id(number), nanos);
  }
}
