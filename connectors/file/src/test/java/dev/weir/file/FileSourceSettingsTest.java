package dev.weir.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.factory.SourceFactory;
import dev.weir.api.source.Framing;
import dev.weir.api.source.Framing.Frame;
import dev.weir.api.source.Payload;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.Preamble;
import dev.weir.api.source.SourceConnection;
import dev.weir.json.Json;
import dev.weir.testkit.DrivenReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.ServiceLoader;
import java.util.logging.Logger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

final class FileSourceSettingsTest extends SourceFixture {
  private static final Preamble HEADER = new Preamble() {};

  /** A header of four bytes, then a frame for each byte, whose offset is its number. */
  private static final Framing NUMBERED =
      (in, resumeOffset) ->
          new Framing.Framer() {
            private long number;

            @Override
            public Frame next() throws IOException {
              if (number == 0) {
                in.skipNBytes(4 + resumeOffset);
                number = resumeOffset;
              }
              byte[] bytes = in.readNBytes(1);
              return bytes.length == 0
                  ? null
                  : new Frame(ByteBuffer.wrap(bytes), number++, 0, HEADER, null);
            }

            @Override
            public long offset() {
              return number;
            }
          };

  private FileSourceSettings.Builder moving(String glob) {
    return reading(glob).moveTo(folder.resolve("done"));
  }

  @Test
  void youngFilesAreLeftForLaterAndNamed() throws IOException {
    Path young = write("a", "young\n");
    Files.setLastModifiedTime(write("b", "old\n"), FileTime.fromMillis(0));
    List<String> warnings = new ArrayList<>();
    Logger log = Logger.getLogger("dev.weir");
    log.setFilter(entry -> !warnings.add(entry.getMessage()));
    try {
      assertThat(run(reading("").minAge(Duration.ofHours(1)))).containsExactly("old");
    } finally {
      log.setFilter(null);
    }
    assertThat(warnings).singleElement().asString().contains("min_age", young.toString());

    Files.setLastModifiedTime(young, FileTime.fromMillis(0));
    assertThat(run(reading("").minAge(Duration.ofHours(1)))).containsExactly("young");
  }

  @Test
  @Tag("at-least-once")
  void aFileMovesOnlyOnceAllOfItIsCommitted() throws IOException {
    Path file = write("in/x/a.csv", "one\ntwo\n");
    try (DrivenReader reader = open(new FileSource(moving("in/**").build()))) {
      PolledBatch batch = reader.readToEnd().getFirst();
      reader.commit(batch.lane(), batch.payloads().getLast().offset());
      assertThat(file).exists();

      reader.commit(batch.lane(), batch.nextOffset());
    }

    assertThat(file).doesNotExist();
    assertThat(folder.resolve("done/x/a.csv")).hasContent("one\ntwo\n");
    assertThat(Checkpoint.load(state).entries()).isEmpty();
  }

  @Test
  @Tag("at-least-once")
  void aFileThatGrewAfterItWasReadStays() throws IOException {
    write("a", "one\n");
    try (DrivenReader reader = open(new FileSource(moving("").build()))) {
      PolledBatch batch = reader.readToEnd().getLast();
      append("a", "two\n");
      reader.commit(batch.lane(), batch.nextOffset());
    }

    assertThat(run(moving(""))).containsExactly("two");
    assertThat(folder.resolve("done/a")).hasContent("one\ntwo\n");
  }

  @Test
  @Tag("at-least-once")
  void aCrashOnEitherSideOfTheMoveLosesRepeatsAndOverwritesNothing() throws IOException {
    write("a.csv.gz", "same\n");
    run(reading(""));
    assertThat(run(moving(""))).as("committed, but not moved").isEmpty();
    assertThat(folder.resolve("done/a.csv.gz")).exists();

    write("a.csv.gz", "same\n");
    run(reading(""));
    rename("a.csv.gz", "done/a-2.csv.gz");
    write("a.csv.gz", "same\n");
    assertThat(run(moving(""))).as("moved, but still in the checkpoint").containsExactly("same");
    assertThat(folder.resolve("done/a-3.csv.gz")).hasContent("same\n");
  }

  @Test
  void moveToIsRefusedWhereItWouldLoopOrCutAFileOff() throws IOException {
    write("a", "one\n");
    Path link = Files.createSymbolicLink(folder.resolve(".link"), folder);

    for (FileSourceSettings.Builder settings :
        List.of(
            moving("**"),
            moving("").follow(true),
            reading("a").moveTo(folder),
            reading("").moveTo(link),
            reading("").moveTo(folder.resolve("a")))) {
      assertThatThrownBy(() -> run(settings)).hasMessageStartingWith("core.configuration.invalid");
    }
    Files.delete(link);
  }

  @Test
  void aPreviewStartsAfreshEndsAndChangesNothing() throws IOException {
    Path file = Files.setLastModifiedTime(write("a", "one\n"), FileTime.fromMillis(0));
    run(reading(""));
    byte[] checkpoint = Files.readAllBytes(state.resolve(Checkpoint.FILE_NAME));

    for (FileSourceSettings.Builder settings :
        List.of(reading(""), moving("").minAge(Duration.ofHours(1)))) {
      FileSource source = new FileSource(settings.follow(true).build());
      try (DrivenReader reader = new DrivenReader(source.connect(context().asPreview()), 0)) {
        assertThat(texts(reader.deliverToEnd())).containsExactly("one");
      }
    }
    assertThat(file).exists();
    assertThat(state.resolve(Checkpoint.FILE_NAME)).hasBinaryContent(checkpoint);
  }

  @Test
  void firstPayloadsFailOnlyIfTheFirstFileCannotBeRead() throws IOException {
    byte[] cutShort = Arrays.copyOf(ArchivesTest.archive("gzip", "lost\n"), 11);
    write("a", "one\nmore\n");
    Files.write(folder.resolve("b"), cutShort);
    write("c", "two\n");
    SourceConnection connection = FileSource.of(folder).connect(context());

    assertThat(connection.firstPayloads().map(Payload::file))
        .containsExactly(folder.resolve("a").toString(), folder.resolve("c").toString());

    Files.delete(folder.resolve("a"));
    assertThatThrownBy(() -> connection.firstPayloads().toList()).hasMessageContaining("cut short");
  }

  @Test
  void framesKeepTheirPreambleAndOffsetsNeedNotCountBytes() throws IOException {
    write("a", "HEAD");
    write("b", "HEADxy");
    SourceConnection connection = FileSource.of(folder).connect(context().withFraming(NUMBERED));
    Payload first = connection.firstPayloads().findFirst().orElseThrow();
    assertThat(first.value().get(0)).isEqualTo((byte) 'x');
    assertThat(first.preamble()).isSameAs(HEADER);
    try (DrivenReader reader = new DrivenReader(connection, 0)) {
      assertThat(texts(reader.deliverToEnd())).containsExactly("x", "y");
    }
    append("b", "z");

    try (DrivenReader reader = new DrivenReader(connection, 0)) {
      assertThat(reader.nextWithPayloads().payloads())
          .singleElement()
          .returns(2L, Payload::offset)
          .returns(HEADER, Payload::preamble);
    }
  }

  @Test
  void aForgottenCheckpointStartsAgain() throws IOException {
    write("a", "one\n");
    run(reading(""));
    FileSource.forgetCheckpoint(state);
    FileSource.forgetCheckpoint(state.resolve("missing"));

    assertThat(run(reading(""))).containsExactly("one");
  }

  /** The sample is of a file that held the first two lines. */
  @Test
  void aCheckpointOfTheFirstVersionStillResumes() throws IOException {
    try (InputStream sample = getClass().getResourceAsStream("version-1.checkpoint")) {
      Files.copy(sample, state.resolve(Checkpoint.FILE_NAME));
    }
    Checkpoint checkpoint = Checkpoint.load(state);
    Checkpoint.Entry entry = checkpoint.entries().getFirst();
    assertThat(entry.path()).isEqualTo(Path.of("/tmp/incoming/orders.jsonl"));
    Path file = write("a", "one\ntwo\nsix\n");
    checkpoint.save(List.of(new Checkpoint.Entry(file, entry.progress(), file, entry.modified())));

    assertThat(run(reading(""))).containsExactly("six");
  }

  @Test
  void aSourceKnowsWhetherItWouldReadASinksFiles() throws IOException {
    write("out/old", "");
    FileSinkSettings settings =
        FileSinkSettings.builder().path(folder.resolve("out/a.jsonl")).build();
    FileSink sink = new FileSink(settings, Json.linesWriter());

    assertThat(List.of("out", "out/a.jsonl", "out/a_*", "*/*.jsonl", "**", "out/**/*.jsonl"))
        .allMatch(glob -> new FileSource(reading(glob).build()).reads(sink));
    assertThat(List.of("", "out/b.jsonl", "**/*.csv", "*/*/*", "in/**"))
        .noneMatch(glob -> new FileSource(reading(glob).build()).reads(sink));
  }

  @Test
  void factoriesAreFoundAndKnowEndingsAndTheDash() throws IOException {
    FileSourceFactory factory = new FileSourceFactory();
    write("in.d/a.TSV.zst", "");

    assertThat(ServiceLoader.load(SourceFactory.class))
        .extracting(found -> found.name())
        .contains("file", "stdin");
    assertThat(new FileSource(reading("*.csv.gz").build()).fileExtension()).contains("csv");
    assertThat(new FileSource(reading("a.b.jsonl").build()).fileExtension()).contains("jsonl");
    assertThat(new FileSource(reading("in.d").build()).fileExtension()).contains("tsv");
    assertThat(new FileSource(reading("a.gz").build()).fileExtension()).isEmpty();
    assertThat(factory.create(reading("-").build(), null)).isInstanceOf(StdinSource.class);
  }
}
