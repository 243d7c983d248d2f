package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.type.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class ErrorEditsTest extends ErrorsFixture {
  private static final String STDOUT = "sink: { stdout: {} }\n";
  private static final String EXPLODE =
      "steps: [ { explode: { field: a, as: id } }, { check: id > 0 } ]\n" + STDOUT;

  @ParameterizedTest
  @ValueSource(strings = {"both", "current", "of the first release"})
  @Tag("exact-values")
  void editOfOneCurrentFieldKeepsTheTypesOfTheOthers(String kept) throws Exception {
    input(
        "in.jsonl",
        "{\"id\":-1,\"at\":\"2026-03-01T10:00:00Z\"}\n{\"id\":5,\"at\":\"2026-03-01T10:00:00Z\"}\n");
    run(
        "in.jsonl",
        """
        steps:
          - set: { data: "b'hi'", at: timestamp(at) }
          - check: id > 0
          - check: at > timestamp('2026-01-01T00:00:00Z')
        """
            + SINK
            + (kept.equals("current") ? "errors: { record: current }\n" : ""));
    if (kept.contains("release")) {
      storeAsFirstRelease();
    }

    replayEdit("\"current\":{\"id\":-1", "\"current\":{\"id\":1").exits(0);

    assertThat(workspace.query("out.db", "SELECT id || ':' || hex(data) FROM t ORDER BY id"))
        .containsExactly("1:6869", "5:6869");
  }

  @Test
  void editOfACurrentValueWhoseTypesCannotBeFoundIsNotSent() throws Exception {
    input("in.jsonl", "{\"id\":1}\n{\"id\":-2}\n");
    run("in.jsonl", "steps: [ { check: id > 0 } ]\n" + STDOUT);
    storeAsFirstRelease();
    define("in.jsonl", "steps: [ { check: id != 0 } ]\n" + STDOUT);

    assertThat(replayEdit("{\"id\":-2}", "{\"id\":2}").exits(65).err()).contains("without types");
  }

  @Test
  void storedEditsAndTypesOpenWholeAndAreReplayed() throws Exception {
    String sample = Files.readString(Path.of("src/test/resources/released-errors/edits.jsonl"));
    workspace.write("data/orders/errors/errors-20270102T150000000Z.jsonl", sample);
    define(
        "in.jsonl",
        "steps: [ { name: positive, check: \"!has(record.data) || data == b'hi'\" } ]\n" + STDOUT);

    assertThat(errors("list", "--json").out()).isEqualTo(sample);
    assertThat(errors("replay").exits(0).out().lines())
        .containsExactly("{\"id\":-10}", "{\"id\":-20,\"data\":\"aGk=\"}");
  }

  @Test
  void editedOriginalThatFailsAgainIsKeptBesideTheOriginal() throws Exception {
    input("in.csv", "id\n1\n-2\n");
    run("in.csv", "steps: [ { check: int(id) > 0 } ]\n" + STDOUT);

    replayEdit("{\"text\":\"-2\"}", "{\"text\":\"-3\"}").exits(65);
    replayEdit("{\"text\":\"-3\"}", "{\"text\":\"-4\"}").exits(65);

    assertThat(errors("show").out()).contains("original      -2\n", "edit          -4\n");
    define("in.csv", STDOUT);
    assertThat(errors("replay").exits(0).out()).isEqualTo("{\"id\":\"-4\"}\n");
  }

  @Test
  void editedCurrentThatFailsAgainKeepsTheOriginalAndCanBeUndone() throws Exception {
    input("in.jsonl", "{\"a\":[1,-2]}\n");
    run("in.jsonl", EXPLODE);

    replayEdit("{\"id\":-2}", "{\"id\":-3}").exits(65);

    assertThat(errors("show").out()).contains("original      {\"a\":[1,-2]}", "{\"id\":-3}");
    define("in.jsonl", EXPLODE.replace("id > 0", "id != 0"));
    assertThat(replayEdit("\"current_edited\":true", "\"current_edited\":false").exits(0).out())
        .isEqualTo("{\"id\":-2}\n");
  }

  @Test
  void recordThatHasOnlyACurrentValueKeepsThatThroughEditsThatFail() throws Exception {
    input("in.jsonl", "{\"id\":1}\n{\"id\":-2}\n");
    run("in.jsonl", "steps: [ { check: id > 0 } ]\nerrors: { record: current }\n" + STDOUT);

    replayEdit("{\"id\":-2}", "{\"id\":-3}").exits(65);
    replayEdit("{\"id\":-3}", "{\"id\":-4}").exits(65);

    assertThat(errors("show").out()).contains("original      {\"id\":-2}");
    assertThat(replayEdit("{\"id\":-4}", "{\"id\":4}").exits(0).out()).isEqualTo("{\"id\":4}\n");
  }

  @Test
  void originalOfACurrentValueThatWasDeliveredInPartIsNotSentAgain() throws Exception {
    input("in.jsonl", "{\"a\":[9]}\n{\"a\":[]}\n");
    run("in.jsonl", EXPLODE.replace("steps: [", "steps: [ { check: size(a) > 0 },"));
    assertThat(replayEdit("\"current\":{\"a\":[]}", "\"current\":{\"a\":[1,-2]}").out())
        .isEqualTo("{\"id\":1}\n");

    assertThat(replayEdit("[]}\"}", "[1,2]}\"}").exits(65).err()).contains("core.replay.unsafe");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\\n", "\\r\\n", "\\n\\n"})
  @Tag("exact-values")
  void editedRowKeepsTheLineBreaksInItsCellsAndGainsNone(String ending) throws Exception {
    input("in.csv", "id,note,name\r\n1,a,b\r\n-2,\"c\r\nd\",e\r\n");
    run("in.csv", "steps: [ { check: int(id) > 0 } ]\n" + STDOUT);

    Workspace.Result replay =
        replayEdit(
            "\"-2,\\\"c\\r\\nd\\\",e\"", "\"" + ending + "2,\\\"c\\r\\nd\\\",e" + ending + "\"");

    assertThat(replay.exits(0).lastJson())
        .isEqualTo(Row.of("id", "2", "note", "c\r\nd", "name", "e"));
  }

  @Test
  void editOfAnOriginalReachesEveryFailedElementThatItChanges() throws Exception {
    input("in.jsonl", "{\"a\":[-1,2,-3,-4]}\n");
    run("in.jsonl", EXPLODE);

    Workspace.Result replay = replayEdit("[-1,2,-3,-4]", "[1,2,3,-4]").exits(0);

    assertThat(replay.out().lines()).containsExactly("{\"id\":1}", "{\"id\":3}");
    assertThat(replay.err()).contains("2 error records: delivered 2");
    assertThat(errors("list", "--json").jsonLines())
        .extracting(row -> row.get("current"))
        .containsExactly(Row.of("id", -4L));
  }

  @Test
  void eachRecordOfAPayloadCanHaveAnEditOfItsOwn() throws Exception {
    input("in.jsonl", "{\"a\":[-1,2,-3]}\n");
    run("in.jsonl", EXPLODE);
    List<String> shown = errors("show", "--json").out().lines().toList();
    String edits =
        shown.get(0).replace("[-1,2,-3]", "[1,2,-3]")
            + "\n"
            + shown.get(1).replace("[-1,2,-3]", "[-1,2,3]");

    assertThat(
            errors("replay", "--from", workspace.write("fix.jsonl", edits)).exits(0).out().lines())
        .containsExactly("{\"id\":1}", "{\"id\":3}");
  }

  @Test
  void editOfWhatTheElementsShareIsSentForTheFailedOnes() throws Exception {
    input("in.jsonl", "{\"max\":1,\"a\":[1,2,3]}\n");
    run("in.jsonl", EXPLODE.replace("id > 0", "id <= max"));

    assertThat(replayEdit("\\\"max\\\":1", "\\\"max\\\":9").exits(0).out().lines())
        .containsExactly("{\"max\":9,\"id\":2}", "{\"max\":9,\"id\":3}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"[2,1,3]", "[2,3]", "[2]", "[1,2,3,4]", "[1,2,7]", "[0,1,2,3]"})
  void editThatTouchesADeliveredElementIsRefused(String list) throws Exception {
    input("in.jsonl", "{\"a\":[1,-2,3]}\n");
    run("in.jsonl", EXPLODE);

    Workspace.Result replay = replayEdit("[1,-2,3]", list).exits(65);

    assertThat(replay.err()).contains("core.replay.unsafe", "other elements");
    assertThat(replay.out()).isEmpty();
    assertThat(errors("show").out()).contains("[1,-2,3]").doesNotContain(list);
  }

  @Test
  void editThatRemovesAFailedElementDoesNotSendTheNextInItsPlace() throws Exception {
    input("in.jsonl", "{\"a\":[1,-2,-3]}\n");
    run("in.jsonl", EXPLODE);
    String listed = errors("list", "--json").out();

    Workspace.Result replay = replayEdit("[1,-2,-3]", "[1,3]").exits(65);

    assertThat(replay.err()).contains("removes a failed element");
    assertThat(replay.out()).isEmpty();
    assertThat(errors("list", "--json").out()).isEqualTo(listed);
  }

  @Test
  void forcedEditSendsItsPayloadOnceForAllItsRecords() throws Exception {
    input("in.jsonl", "{\"a\":[1,-2,-3]}\n");
    run("in.jsonl", EXPLODE);

    assertThat(replayEdit("[1,-2,-3]", "[3,2]", "--force").exits(0).out().lines())
        .containsExactly("{\"id\":3}", "{\"id\":2}");
    assertThat(errors("list").out()).isEmpty();
  }

  @Test
  void reorderingOfAnInnerListIsRefusedAndItsRepairIsSent() throws Exception {
    input("in.jsonl", "{\"a\":[[1],[2,-3]]}\n");
    run("in.jsonl", EXPLODE.replace("steps: [", "steps: [ { explode: a },"));

    replayEdit("[[1],[2,-3]]", "[[1],[3,2]]").exits(65);
    replayEdit("[[1],[2,-3]]", "[[2,3],[1]]").exits(65);

    assertThat(replayEdit("[2,-3]", "[2,3]").exits(0).out()).isEqualTo("{\"id\":3}\n");
  }

  @Test
  void editThatBreaksThePayloadOfAnElementIsNotStored() throws Exception {
    input("in.jsonl", "{\"a\":[1,-2]}\n");
    run("in.jsonl", EXPLODE);
    String listed = errors("list", "--json").out();

    assertThat(replayEdit("[1,-2]", "[2,1").exits(65).err()).contains("record.decode.failed");
    assertThat(errors("list", "--json").out()).isEqualTo(listed);
  }

  /** Edits the oldest record. */
  private Workspace.Result replayEdit(String text, String replacement, String... options)
      throws IOException {
    String shown = errors("show", "--json").out().lines().findFirst().orElseThrow();
    assertThat(shown).contains(text);
    Path edit = workspace.write("fix.jsonl", shown.replace(text, replacement));
    return errors("replay", Stream.concat(Stream.of("--from", edit), Stream.of(options)).toArray());
  }
}
