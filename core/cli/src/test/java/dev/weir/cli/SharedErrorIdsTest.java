package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The first release made ids from positions alone, so two payloads may be stored under one. */
@Tag("no-silent-drop")
final class SharedErrorIdsTest extends ErrorsFixture {
  private static final String ID = "0614d24627062128048b631f";

  @BeforeEach
  void passEverything() throws IOException {
    check("id > 0");
  }

  @Test
  void purgeAfterTheReplayOfTheNewerPayloadKeepsTheOlder() throws Exception {
    Path older = store(1, 0, 10);
    Path newer = store(2, 0, 20);

    assertThat(errors("replay", ID).exits(0).out()).isEqualTo("{\"id\":20}\n");
    errors("purge", "--stage", "other").exits(0);
    assertThat(errors("replay").exits(0).out()).isEqualTo("{\"id\":10}\n");
    errors("purge").exits(0);

    assertThat(errors("list").out()).isEmpty();
    assertThat(older).doesNotExist();
    assertThat(newer).doesNotExist();
  }

  @Test
  void eachPayloadKeepsItsIdWhenItFailsAgain() throws Exception {
    store(1, 0, 10);
    store(2, 0, 20);
    store(3, 0, 30);
    Object[] ids = errors("list", "--json").jsonLines().stream().map(r -> r.get("id")).toArray();
    check("id < 0");

    errors("replay").exits(65);
    errors("purge", "--stage", "other").exits(0);

    assertThat(errors("list", "--json").jsonLines())
        .extracting(row -> row.get("id"))
        .hasSize(3)
        .containsExactly(ids);
  }

  @Test
  void payloadThatWasReadTwiceOrEditedIsOneRecord() throws Exception {
    store(1, 0, 10);
    store(2, 0, 10);
    store(3, 1, 11);

    assertThat(errors("replay").exits(0).out()).isEqualTo("{\"id\":11}\n");
  }

  @Test
  void olderPayloadThatWasResolvedBeforeTheNewerCameIsNotSentAgain() throws Exception {
    store(1, 0, 10);
    errors("replay").exits(0);
    store(2, 0, 20);

    assertThat(errors("replay").exits(0).out()).isEqualTo("{\"id\":20}\n");
  }

  private void check(String condition) throws IOException {
    define("in.jsonl", "steps: [ { check: " + condition + " } ]\nsink: { stdout: {} }\n");
  }

  private Path store(int second, int replays, int value) throws IOException {
    return workspace.write(
        "data/orders/errors/errors-19700101T00000" + second + "000Z.jsonl",
        """
      {"format_version":1,"id":"%s","payload_id":"49b75dc0502024e93a958bbe","pipeline":"orders",\
      "pipeline_hash":"21459367c1fe5ad41364137d","time":"1970-01-01T00:00:0%dZ","stage":"check-1",\
      "sink":null,"code":"record.check.failed","explanation":"bad","field":"id",\
      "position":{"stream":"t","part":"0","offset":0,"line":0,"timestamp":null},"child":0,\
      "lineage":{"path":[0],"fan_outs":[]},"replays":%d,"headers":[],\
      "original":{"value":{"text":"{\\"id\\":%d}"},"key":null,"format":"json","decoding":{}},\
      "current":null}
      """
            .formatted(ID, second, replays, value));
  }
}
