package dev.weir.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class ErrorsCommandTest extends ErrorsFixture {
  @Test
  void recordsAreSummedUpListedShownAndReplayedOnceTheFileIsFixed() throws Exception {
    input("in.csv", "id;amount\n1;5\n2;-1\n3;x\n4;-2\n");
    String types = "format: { csv: { types: { id: int, amount: int } } }\n";
    run("in.csv", types + "steps: [ { name: positive, check: amount > 0 } ]\n" + SINK);

    assertThat(errors("summary").exits(0).out())
        .contains("3 error records", "2  positive  record.check.failed", "1  decode  ", "in.csv:4");
    assertThat(errors("summary", "--json").jsonLines())
        .extracting(row -> row.get("count"))
        .containsExactly(2L, 1L);
    assertThat(errors("list", "--since", "1h").out().lines()).hasSize(3);
    assertThat(errors("list", "--until", "2020-01-01").exits(0).out()).isEmpty();
    Object id = errors("list", "--stage", "decode", "--json").lastJson().get("id");
    assertThat(errors("show", id).exits(0).out()).contains("original      3;x");

    define("in.csv", types + SINK);
    assertThat(errors("replay", "--dry-run").exits(0).err())
        .contains("delivered 2, filtered 0, failed again 1");
    assertThat(ids()).containsExactly("1");
    assertThat(errors("replay", "--json").exits(0).lastJson()).containsEntry("resolved", 2L);
    assertThat(errors("replay").exits(65).err()).contains("core.replay.nothing_resolved");

    String shown = errors("show", id, "--json").out();
    Path edit = workspace.write("fix.json", shown.replace("3;x", "3;7").replaceFirst("\\{", "{\n"));
    errors("replay", "--from", edit).exits(0);
    assertThat(ids()).containsExactly("1", "2", "3", "4");
    assertThat(errors("list").exits(0).out()).isEmpty();
    errors("show", id).exits(66);
    errors("replay", "--from", edit).exits(66);
  }

  @Test
  void onlyTheFailedElementOfAListIsSentAndAnotherListIsRefused() throws Exception {
    input("in.jsonl", "{\"a\":[1,2,3],\"b\":[7,8,9]}\n");
    String select = ", { select: [id] } ]\n" + SINK;
    run(
        "in.jsonl",
        "steps: [ { check: 'true' }, { explode: { field: a, as: id } }, { check: id != 2 }"
            + select);

    define("in.jsonl", "steps: [ { check: 'true' }, { explode: { field: b, as: id } }" + select);
    assertThat(errors("replay").exits(65).err()).contains("core.replay.unsafe");

    define("in.jsonl", "steps: [ { explode: { field: a, as: id } }" + select);
    errors("replay").exits(0);
    assertThat(ids()).containsExactly("1", "2", "3");
  }

  @Test
  void currentValueGoesOnFromItsStage() throws Exception {
    input("in.csv", "id\n1\n2\n");
    run(
        "in.csv",
        """
        format: { csv: { types: { id: int } } }
        steps: [ { set: { id: id * 10 } }, { check: id != 20 } ]
        errors: { record: current }
        """
            + SINK.replace("true", "true, key: [id]"));
    Path edit =
        workspace.write(
            "fix.json", errors("show", "--json").out().replace("{\"id\":20}", "{\"id\":21}"));

    errors("replay", "--from", edit).exits(0);
    assertThat(ids()).containsExactly("10", "21");
  }

  @Test
  void quickstartsEditedRowIsReplayedWithNoFlagAndNoWarning() throws Exception {
    workspace.copy(Workspace.CHECKOUT.resolve("examples/quickstart"));
    file = workspace.directory.resolve("pipeline.yaml");
    workspace.weir("run", file).exits(0);
    String shown = errors("show", "--json").out();
    Path edit = workspace.write("fix.jsonl", shown.replace(",-3,5.60", ",3,5.60"));

    assertThat(errors("replay", "--from", edit).exits(0).err()).doesNotContain("WARNING");

    assertThat(workspace.query("orders.db", "SELECT quantity FROM orders WHERE order_id = 1016"))
        .containsExactly("3");
    assertThat(errors("list").out().lines()).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"to_error", "skip"})
  void olderVersionReplacesAStoredRowOnlyWithConsent(String policy) throws Exception {
    input("in.csv", "id,version\n7,1\n8,1\n8,2\n9,1\n9,2\n");
    String sink = SINK.replace("true }", "true, key: [id] }, on_error: " + policy);
    run("in.csv", "steps: [ { check: version == '2' } ]\n" + sink);
    define("in.csv", sink);
    String listed = errors("list", "--json").out();
    Object firstAtRisk = errors("list", "--json").jsonLines().get(1).get("id");
    String query = "SELECT id || ':' || version FROM t ORDER BY id";

    Workspace.Result trial = errors("replay", "--dry-run", "--json").exits(0);
    assertThat(trial.lastJson()).containsEntry("may_overwrite", true).containsEntry("resolved", 3L);
    assertThat(errors("replay").exits(65).err())
        .contains("core.replay.may_overwrite", "--overwrite", "2 records, such as " + firstAtRisk);
    assertThat(workspace.query("out.db", query)).containsExactly("8:2", "9:2");
    assertThat(errors("list", "--json").out()).isEqualTo(listed);

    assertThat(errors("replay", "--overwrite").exits(0).err()).doesNotContain("WARNING");
    assertThat(workspace.query("out.db", query)).containsExactly("7:1", "8:1", "9:1");
  }

  @Test
  void onlyTheKeyedSinkThatHasTheKeyIsNamed() throws Exception {
    input("in.csv", "id,version\n8,1\n8,2\n");
    String sink =
        "  %s: { when: 'true', jdbc: { url: 'jdbc:sqlite:%1$s.db', table: t, create_table: true, key: [id] } }\n";
    run("in.csv", "steps: [ { check: version == '2' } ]\nsinks:\n" + sink.formatted("full"));
    define("in.csv", "sinks:\n" + sink.formatted("empty") + sink.formatted("full"));

    assertThat(errors("replay").exits(65).err()).contains("sink full").doesNotContain("sink empty");
    assertThat(workspace.directory.resolve("empty.db")).doesNotExist();
  }

  @Test
  void storedRowIsDecodedWithTheEncodingThatIsNowSet() throws Exception {
    Files.write(input("in.csv", ""), "id,name\n1,a\n2,Zo\u00eb\n".getBytes(ISO_8859_1));
    Files.setLastModifiedTime(workspace.directory.resolve("in.csv"), FileTime.fromMillis(0));
    run("in.csv", SINK);

    define("in.csv", "format: { csv: { encoding: ISO-8859-1 } }\n" + SINK);
    errors("replay").exits(0);

    assertThat(workspace.query("out.db", "SELECT name FROM t ORDER BY id"))
        .containsExactly("a", "Zo\u00eb");
  }

  @Test
  void valueOfAnAvroContainerIsDecodedWithItsStoredSchema() throws Exception {
    input("in.csv", "id\n1\n2\n");
    run("in.csv", "format: { csv: { types: { id: int } } }\nsink: { file: { path: in.avro } }\n");
    Files.setLastModifiedTime(workspace.directory.resolve("in.avro"), FileTime.fromMillis(0));
    run("in.avro", "steps: [ { check: id == 1 } ]\n" + SINK);
    Files.delete(workspace.directory.resolve("in.avro"));

    define("in.avro", SINK);
    errors("replay").exits(0);

    assertThat(ids()).containsExactly("1", "2");
  }

  @Test
  @Tag("exact-values")
  void recordOfWhichOnlyTheStartWasKeptIsNotSent() throws Exception {
    input("in.txt", "short\n" + "x".repeat(13 << 20) + "\n");
    run("in.txt", "format: { text: { max_record_size: 2KiB } }\n" + SINK);

    define("in.txt", "format: { text: {} }\n" + SINK);

    assertThat(errors("replay").exits(65).err()).contains("only the start of its payload");
    assertThat(workspace.query("out.db", "SELECT count(*) FROM t")).containsExactly("1");
    assertThat(errors("purge", "--json").exits(0).lastJson()).containsEntry("purged", 1L);
    assertThat(workspace.files()).noneMatch(name -> name.contains("errors/errors-"));
  }

  @Test
  void csvRecordsOfTheFirstReleaseReplayWithTheirStoredHeader() throws Exception {
    storeSample("orders");
    define("in.csv", "format: { csv: { types: { id: int } } }\n" + SINK);

    assertThat(errors("summary").exits(0).out()).contains("2 error records", "in.csv:5");
    errors("replay").exits(0);

    assertThat(workspace.query("out.db", "SELECT id || name || amount FROM t ORDER BY id"))
        .containsExactly("2b;\nb-1", "3cx");
    assertThat(errors("list").exits(0).out()).isEmpty();
  }

  @Test
  void childOfTheFirstReleaseReplaysWithoutItsSiblings() throws Exception {
    storeSample("lists");
    define(
        "in.jsonl",
        "pipeline: { name: lists }\nsteps: [ { explode: { field: a, as: id } }, { select: [id] } ]\n"
            + SINK);

    assertThat(errors("replay").exits(0).err()).contains("delivered 1, filtered 0, failed again 1");
    assertThat(ids()).containsExactly("2");

    String shown = errors("show", "--json").out();
    errors("replay", "--from", workspace.write("fix.json", shown.replace("[4,", "[4,5]}")))
        .exits(0);
    assertThat(ids()).containsExactly("2", "4", "5");
  }

  @Test
  void mistakesAreRefusedWithACode() throws Exception {
    input("in.csv", "id\n1\n");
    define("in.csv", SINK);
    errors("list", "--since", "yesterday").exits(64);
    errors("replay", "--from", workspace.write("fix.json", "{\"id\":1}")).exits(64);
    errors("replay", "--from", workspace.directory.resolve("none.json")).exits(66);
    assertThat(errors("replay").exits(0).err()).contains("No error records");
    workspace.weir("errors").exits(64);

    define("in.csv", SINK + "errors: { to: discard }\n");
    assertThat(errors("list").exits(78).err()).contains("core.errors.not_readable");
  }

  /** Puts in place the error file that the first release has written for a pipeline. */
  private void storeSample(String pipeline) throws IOException {
    workspace.write(
        "data/" + pipeline + "/errors/errors-20270102T065441000Z.jsonl",
        Files.readString(Path.of("src/test/resources/released-errors", pipeline + ".jsonl")));
  }
}
