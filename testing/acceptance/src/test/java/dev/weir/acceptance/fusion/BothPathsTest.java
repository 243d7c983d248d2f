package dev.weir.acceptance.fusion;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.acceptance.fusion.RandomCase.Output;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Sink;
import dev.weir.api.type.Row;
import dev.weir.testkit.MemorySource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs generated pipelines on the general path and on the fused one, and compares all that a user
 * can see. {@code -Dweir.seeds=N} runs more cases, and {@code -Dweir.firstSeed=N} starts at
 * another.
 */
final class BothPathsTest {
  private static final int FIRST_SEED = Integer.getInteger("weir.firstSeed", 0);
  private static final int SEEDS = Integer.getInteger("weir.seeds", 50);

  @TempDir Path directory;

  /** Each line is a row, an error record, the counts of a stage, or how the run ended. */
  private record Outcome(List<String> lines, long fusedPayloads) {}

  @Test
  void avroGivesTheSameOnBothPaths() throws IOException {
    compare(RandomAvro::new);
  }

  @Test
  void jsonGivesTheSameOnBothPaths() throws IOException {
    compare(RandomJson::new);
  }

  @Test
  void csvGivesTheSameOnBothPaths() throws IOException {
    compare(RandomCsv::new);
  }

  private void compare(Function<Dice, RandomInput> inputs) throws IOException {
    int mostlyFused = 0;
    for (int seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
      Dice dice = new Dice(seed);
      RandomCase example = RandomCase.of(dice, inputs.apply(dice));
      Outcome general;
      try {
        general = run(example, "off");
      } catch (WeirException _) {
        // The steps are refused when the file is loaded.
        continue;
      }
      Outcome fused = run(example, "eager");

      assertThat(fused.lines).as("seed %d:%n%s%n", seed, example).isEqualTo(general.lines);
      assertThat(general.fusedPayloads).isZero();
      mostlyFused += fused.fusedPayloads > example.messages().size() / 4 ? 1 : 0;
    }
    assertThat(mostlyFused)
        .as("cases with many fused payloads")
        .isGreaterThanOrEqualTo(SEEDS * 2 / 5);
  }

  private Outcome run(RandomCase example, String fusion) throws IOException {
    MemorySource source = PipelineRun.sourceOf(example.messages()).batchSize(example.pollSize());
    RecordingSink sink =
        new RecordingSink(
            example.table(),
            row -> example.output() == Output.STRICT_TABLE && show(row).hashCode() % 7 == 0);
    JsonLinesSink file = new JsonLinesSink();
    Sink chosen = example.output() == Output.JSON_LINES ? file : sink;
    PipelineRun run =
        PipelineRun.of(PipelineRun.load(directory, example.file(), source, chosen), fusion);

    List<String> lines = new ArrayList<>();
    WeirException failure = run.report().failure();
    lines.add(failure == null ? "finished" : failure.getMessage());
    lines.add("committed " + source.committed(0));
    run.report().counts().stages().forEach((name, counts) -> lines.add(name + ": " + counts));
    sink.rows().forEach(row -> lines.add(show(row)));
    lines.addAll(file.lines());
    // The error record of a rejected row comes whenever its write ends.
    run.errors().stream().map(error -> show(error.without("time"))).sorted().forEach(lines::add);
    return new Outcome(lines, run.fusedPayloads());
  }

  /** Shows the order of fields and the class of each scalar, which {@code equals} may not. */
  private static String show(Object value) {
    return switch (value) {
      case null -> "null";
      case byte[] bytes -> HexFormat.of().formatHex(bytes);
      case List<?> list -> list.stream().map(BothPathsTest::show).collect(joining(", ", "[", "]"));
      case Map<?, ?> map ->
          map.entrySet().stream()
              .map(entry -> entry.getKey() + "=" + show(entry.getValue()))
              .collect(joining(", ", value instanceof Row ? "{" : "map{", "}"));
      default -> value.getClass().getSimpleName() + " " + value;
    };
  }
}
