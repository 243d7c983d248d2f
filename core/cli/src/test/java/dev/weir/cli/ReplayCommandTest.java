package dev.weir.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.ErrorPolicy;
import dev.weir.json.Json;
import dev.weir.replay.ReplayRequest;
import dev.weir.replay.StoredErrors;
import dev.weir.yaml.Defaults;
import dev.weir.yaml.YamlPipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class ReplayCommandTest extends ErrorsFixture {
  record Pay(long id, String card) {}

  @Test
  void recordsWhoseKeysExistAreCountedAndCanBeLeftOut() throws Exception {
    input("in.csv", "id,version\n7,1\n8,1\n8,2\n9,1\n9,2\n");
    String sink = SINK.replace("true }", "true, key: [id] }");
    run("in.csv", "steps: [ { check: version == '2' } ]\n" + sink);
    define("in.csv", sink);

    assertThat(errors("replay").exits(65).err()).contains("--skip-existing", "2 records");
    errors("replay", "--skip-existing", "--overwrite").exits(64);
    assertThat(errors("replay", "--skip-existing", "--json").exits(0).lastJson())
        .containsAllEntriesOf(Map.of("existing", 2L, "delivered", 1L, "left", 2L));

    assertThat(workspace.query("out.db", "SELECT id || ':' || version FROM t ORDER BY id"))
        .containsExactly("7:1", "8:2", "9:2");
    assertThat(errors("list").out().lines()).hasSize(2);
  }

  @Test
  void deliveredAndFilteredRecordsAreToldApartAndADryRunSaysWhyOthersFail() throws Exception {
    input("in.jsonl", "{\"a\":[0,1,2,3,4,5]}\n");
    String explode = "steps: [ { explode: { field: a, as: id } }, ";
    run(
        "in.jsonl",
        explode + "{ check: id == 0 } ]\n" + SINK.replace("true }", "true, key: [id] }"));
    define(
        "in.jsonl",
        explode
            + "{ filter: id != 1 }, { name: small, check: id < 5 },"
            + " { set: { id: \"id == 2 ? dyn(null) : dyn(id)\" } } ]\n"
            + "sinks: { out: { when: id != 3, on_error: skip, jdbc: { url: 'jdbc:sqlite:out.db', table: t, key: [id] } } }\n");
    String counts = "delivered 1, filtered 3, failed again 1, not sent 0";

    Workspace.Result trial = errors("replay", "--dry-run").exits(0);
    assertThat(trial.err()).contains(counts);
    assertThat(trial.out().lines()).singleElement().asString().contains("small", "is false");
    assertThat(Json.text(errors("replay", "--dry-run", "--json").lastJson().get("causes")))
        .contains("\"stage\":\"small\"", "is false");

    assertThat(errors("replay").exits(0).err()).contains(counts);
    assertThat(ids()).containsExactly("0", "4");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"^.{40}", ".{40}$", ".+", "\"id\":\"", "(?<=\"text\":\").", "\"child\":0,"})
  void damagedLineIsReportedAndKeptWhileTheOthersWork(String damagedPart) throws Exception {
    input("in.csv", "id\n1\n2\n3\n4\n");
    run("in.csv", "steps: [ { check: id == '1' } ]\n" + SINK);
    List<String> lines = new ArrayList<>(Files.readAllLines(errorFile()));
    lines.set(1, lines.get(1).replaceFirst(damagedPart, "\u00ff"));
    Files.write(errorFile(), lines, ISO_8859_1);
    String place = errorFile().getFileName() + ":2";
    define("in.csv", "steps: [ { check: id == '2' } ]\n" + SINK);

    Workspace.Result list = errors("list").exits(0);
    assertThat(list.out().lines()).hasSize(2);
    assertThat(list.err()).contains(place);
    assertThat(errors("replay").exits(0).err()).contains("delivered 1", place);
    assertThat(errors("purge").exits(0).err()).contains("Purged 1 ", place);

    assertThat(ids()).containsExactly("1", "2");
    assertThat(Files.readAllLines(errorFile(), ISO_8859_1)).isEqualTo(lines);
  }

  @Test
  void damagedResolutionIsReportedAndTheOthersHold() throws Exception {
    input("in.csv", "id\n1\n2\n");
    run("in.csv", "steps: [ { check: id == '1' } ]\n" + SINK);
    define("in.csv", SINK);
    errors("replay").exits(0);
    workspace.write("data/orders/errors/resolved/errors-20200101T000000000Z.jsonl", "{}\n\n{\"x\n");

    Workspace.Result list = errors("list").exits(0);

    assertThat(list.out()).isEmpty();
    assertThat(list.err()).contains("2 stored lines", "000Z.jsonl:1", "000Z.jsonl:3");
  }

  @Test
  void recordsOfAJavaChainAreReplayedOnlyByTheirProgram() throws Exception {
    runMasking(pay -> pay.id() == 1);

    assertThat(errors("replay").exits(65).err()).contains("core.replay.java_chain");
    errors("replay", "--dry-run").exits(65);
    errors("replay", "--force").exits(65);
    assertThat(ids()).containsExactly("1");

    try (StoredErrors errors = masking(_ -> true).pipeline().storedErrors()) {
      assertThat(errors.replay(ReplayRequest.ALL).delivered()).isEqualTo(1);
    }
    assertThat(workspace.query("out.db", "SELECT card FROM t")).containsExactly("****", "****");
  }

  @Test
  void stepsThatHaveReplacedAJavaChainReplayItsRecordsOnlyWithForce() throws Exception {
    runMasking(pay -> pay.id() == 1);
    define("in.jsonl", "steps: [ { set: { card: \"'####'\" } } ]\n" + SINK);

    assertThat(errors("replay").exits(65).err()).contains("core.replay.java_chain", "--force");
    errors("replay", "--force").exits(0);

    assertThat(workspace.query("out.db", "SELECT card FROM t ORDER BY id"))
        .containsExactly("****", "####");
  }

  @Test
  void recordsOfAJavaChainOfTheFirstReleaseAreToldByTheirDefinition() throws Exception {
    runMasking(pay -> pay.id() == 1);
    storeAsFirstRelease();

    assertThat(errors("replay").exits(65).err()).contains("core.replay.java_chain", "--force");
    assertThat(ids()).containsExactly("1");
  }

  @Test
  void recordsOfAFileWithoutStepsOfTheFirstReleaseNeedNoForceOnceItsFormatIsFixed()
      throws Exception {
    input("in.log", "{\"id\":1}\nplain\n");
    run("in.log", "format: json\nsink: stdout\n");
    storeAsFirstRelease();
    define("in.log", "format: text\nsink: stdout\n");

    assertThat(errors("replay").exits(0).out()).contains("plain");
  }

  @Test
  void recordsOfAFileWithoutStepsOfTheFirstReleaseNeedNoForce() throws Exception {
    input("in.csv", "id\n1\nx\n");
    run("in.csv", "format: { csv: { types: { id: int } } }\n" + SINK);
    storeAsFirstRelease();
    define("in.csv", "format: { csv: { types: { id: int }, null_values: [x] } }\n" + SINK);

    assertThat(errors("replay").exits(0).err()).contains("delivered 1");
  }

  private void runMasking(Predicate<Pay> isValid) throws IOException {
    input("in.jsonl", "{\"id\":1,\"card\":\"4111\"}\n{\"id\":2,\"card\":\"4222\"}\n");
    define("in.jsonl", SINK);
    assertThat(masking(isValid).start().await().counts().errors()).isEqualTo(1);
  }

  private YamlPipeline<Pay> masking(Predicate<Pay> isValid) {
    Defaults defaults = Defaults.STANDARD.withDataDirectory(workspace.directory.resolve("data"));
    return YamlPipeline.load(file, Pay.class, defaults)
        .chain(
            (pays, _) ->
                pays.tryMap(
                        pay -> Optional.of(pay).filter(isValid).orElseThrow(), ErrorPolicy.TO_ERROR)
                    .named("validate")
                    .map(pay -> new Pay(pay.id(), "****")));
  }
}
