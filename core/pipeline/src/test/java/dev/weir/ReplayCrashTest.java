package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.Errors;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.sink.WriteResult;
import dev.weir.replay.ErrorFilter;
import dev.weir.replay.ReplayRequest;
import dev.weir.replay.StoredErrors;
import dev.weir.testkit.SinkScript;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * A record fails again in each of its three children, and the replay dies while it stores that. A
 * crash is the files without the rows that would have come after it.
 */
@Tag("no-silent-drop")
final class ReplayCrashTest extends PipelineFixture {
  private volatile boolean mended;

  @BeforeEach
  void storeTheParent() {
    finish(fannedOut());
    mended = true;
  }

  @Test
  void failuresThatComeInAnotherOrderAreStillListedOnceEach() throws IOException {
    sink.always(rejectingInTurn(1, 2, 3));
    replay();
    loseTheReplacement();
    loseTheResolution();
    sink.always(rejectingInTurn(3, 2, 1));

    replay();

    assertEachChildIsListedOnceAndCanBeDelivered();
  }

  @Test
  void failuresStayListedThoughTheClockIsBehindTheirRecord() throws IOException {
    edit("errors", text -> text.replaceFirst("\"time\":\"\\d{4}", "\"time\":\"2200"));
    assertThat(listed().getFirst().time().toString()).startsWith("2200");
    sink.always(rejectingInTurn(1, 2, 3));
    replay();
    loseTheReplacement();

    replay();

    assertEachChildIsListedOnceAndCanBeDelivered();
  }

  private void assertEachChildIsListedOnceAndCanBeDelivered() {
    assertThat(listed())
        .extracting(each -> each.lineage().path())
        .containsExactlyInAnyOrder(List.of(0, 1), List.of(0, 2), List.of(0, 3));
    sink.always(SinkScript.ACCEPT);
    replay();
    assertThat(sink.column("id")).containsExactly(1L, 2L, 3L);
    assertThat(listed()).isEmpty();
  }

  private void loseTheReplacement() throws IOException {
    edit("errors", text -> text.replaceAll(".*\"path\":\\[0,1].*\n", ""));
    assertThat(listed()).extracting(ErrorRecord::stage).containsExactly("check", "sink", "sink");
  }

  private void loseTheResolution() throws IOException {
    edit("errors/resolved", text -> text.replaceAll(".*\"delivered\".*\n", ""));
  }

  private void edit(String folder, UnaryOperator<String> change) throws IOException {
    int changed = 0;
    try (Stream<Path> files = Files.list(data.resolve("test").resolve(folder))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String before = Files.readString(file);
        String after = change.apply(before);
        Files.writeString(file, after);
        changed += after.equals(before) ? 0 : 1;
      }
    }
    assertThat(changed).as("files changed in " + folder).isOne();
  }

  /** Names one bad row at a time, and stores nothing. */
  private static SinkScript rejectingInTurn(int... ids) {
    return call -> {
      List<Object> present = call.rows().stream().map(row -> row.get("id")).toList();
      int row =
          IntStream.of(ids)
              .map(id -> present.indexOf((long) id))
              .filter(at -> at >= 0)
              .findFirst()
              .orElseThrow();
      return new WriteResult.RowsAtFault(Map.of(row, Errors.SINK_REJECTED.because("bad")));
    };
  }

  private Pipeline<Item> fannedOut() {
    return pipeline(itemSource(1), Item.class)
        .chain(
            (items, _) ->
                items
                    .tryMap(this::check, ErrorPolicy.TO_ERROR)
                    .named("check")
                    .tryFlatMap(
                        _ -> List.of(new Item(1), new Item(2), new Item(3)), ErrorPolicy.FAIL))
        .to(sink, Item.class);
  }

  private Item check(Item item) {
    if (!mended) {
      throw new IllegalArgumentException("bad");
    }
    return item;
  }

  private List<ErrorRecord> listed() {
    try (StoredErrors errors = fannedOut().storedErrors()) {
      return errors.list(ErrorFilter.ALL).toList();
    }
  }

  private void replay() {
    try (StoredErrors errors = fannedOut().storedErrors()) {
      errors.replay(ReplayRequest.ALL);
    }
  }
}
