package dev.weir.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class FileNamesTest extends SourceFixture {
  @Test
  void numberedFilesAreReadInTheOrderOfTheirNumbers() throws IOException {
    List<String> names = IntStream.rangeClosed(1, 12).mapToObj(n -> "part-" + n).toList();
    for (String name : names) {
      write(name, name);
    }

    assertThat(run(reading(""))).isEqualTo(names);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "d9/z d10/a d10/b",
        "2026-9-10 2026-10-9 2026-10-10",
        "a a0 a01 a1 a1b a002 a10 ab",
        "n9 n99999999999999999999 n100000000000000000000",
        "out.csv out_20260102T030405678Z.csv out_20260102T130405678Z.csv",
        "wal-0009 wal-000A wal-0010 wal-00A0"
      })
  void numbersGoByValueAndCountersOfOneWidthByTheirCharacters(String names) {
    List<Path> sorted = Stream.of(names.split(" ")).map(Path::of).toList();
    Random random = new Random(8);
    for (int i = 0; i < 20; i++) {
      List<Path> shuffled = new ArrayList<>(sorted);
      Collections.shuffle(shuffled, random);
      assertThat(NameOrder.sort(shuffled)).isEqualTo(sorted);
    }
  }

  @Test
  void aSinksNameThatIsWrittenLikeATemplateIsRefused() {
    assertRefused(
        FileSinkSettings.builder().directory(folder.resolve("arch/%Y-%m-%d")), "directory");
    assertRefused(FileSinkSettings.builder().path(folder.resolve("{{type}}/out.csv")), "path");
    assertRefused(FileSinkSettings.builder().directory(folder).prefix("ev_{{type}}"), "prefix");
  }

  @Test
  void aFolderToMoveToThatIsWrittenLikeATemplateIsRefused() {
    assertThatThrownBy(reading("").moveTo(folder.resolve("done/%Y-%m"))::build)
        .hasMessageContaining("like a template");
  }

  @Test
  void aFolderAboveTheSinksThatExistsMayHaveAnyName() throws IOException {
    Path file = Files.createDirectory(folder.resolve("{project}")).resolve("out/a.csv");

    assertThat(FileSinkSettings.builder().path(file).build().path()).isEqualTo(file);
  }

  @Test
  void aSourceKnowsThatItWouldReadASinksFilesThroughALink() throws IOException {
    Path output = write("out/rows.jsonl", "");
    Files.createSymbolicLink(folder.resolve("alias"), output.getParent());
    Files.createSymbolicLink(write("in/a.jsonl", "").resolveSibling("b.jsonl"), output);

    assertThat(reads("alias/*.jsonl", "out/new.jsonl")).isTrue();
    assertThat(reads("out", "alias/new.jsonl")).isTrue();
    assertThat(reads("in/*.jsonl", "out/rows.jsonl")).isTrue();
    assertThat(reads("in/*.jsonl", "out/new.jsonl")).isFalse();
  }

  private boolean reads(String glob, String output) {
    FileSinkSettings sink = FileSinkSettings.builder().path(folder.resolve(output)).build();
    return FileSource.of(folder.resolve(glob)).reads(new FileSink(sink, new Brackets()));
  }

  private static void assertRefused(FileSinkSettings.Builder settings, String setting) {
    assertThatThrownBy(settings::build)
        .isInstanceOfSatisfying(
            WeirException.class,
            failure -> {
              assertThat(failure.field(ErrorField.SETTING)).isEqualTo(setting);
              assertThat(failure.field(ErrorField.REMEDY)).contains("max_file_age", "when");
            });
  }
}
