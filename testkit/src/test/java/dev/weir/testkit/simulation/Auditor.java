package dev.weir.testkit.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.type.Row;
import dev.weir.engine.errors.ErrorRecord;
import dev.weir.engine.errors.ErrorRows;
import dev.weir.engine.report.Counts;
import dev.weir.engine.report.StageCounts;
import dev.weir.testkit.MemorySource;
import dev.weir.testkit.ScriptedSink;
import dev.weir.testkit.SinkScript;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Checks the promises against what the source, the sink and the error destination have seen. */
final class Auditor {
  private final Workload workload;
  private final ScriptedSink sink;
  private final ScriptedSink errors;
  private final long[] checkedUpTo;

  /**
   * The engine catches whatever a source throws, so a broken promise is kept until it is asked for.
   */
  private AssertionError broken;

  Auditor(Workload workload, ScriptedSink sink, ScriptedSink errors) {
    this.workload = workload;
    this.sink = sink;
    this.errors = errors;
    this.checkedUpTo = new long[workload.lanes().size()];
  }

  /** at-least-once: at the moment of a commit, everything before it is durable. */
  void committed(int lane, long nextOffset) {
    Set<Object> stored = new HashSet<>(sink.column("id"));
    Set<String> failed = errorKeys().collect(Collectors.toSet());
    for (int offset = (int) checkedUpTo[lane]; offset < nextOffset; offset++) {
      if (!stored.containsAll(expectedRows(lane, offset))
          || !failed.containsAll(expectedErrors(lane, offset))) {
        broken =
            new AssertionError(
                "at-least-once: " + lane + "/" + offset + " is committed but not delivered");
      }
    }
    checkedUpTo[lane] = nextOffset;
  }

  void requireNothingBroken() {
    if (broken != null) {
      throw broken;
    }
  }

  /**
   * outage-is-not-bad-data, one-bad-row and exact-values: just the right rows and errors arrive.
   */
  void checkOutcome(boolean exactlyOnce) {
    List<String> rows = sink.column("id").stream().map(String.class::cast).toList();
    assertThat((exactlyOnce ? rows.stream() : rows.stream().distinct()).sorted().toList())
        .as("rows")
        .isEqualTo(expected(this::expectedRows));
    assertThat((exactlyOnce ? errorKeys() : errorKeys().distinct()).sorted().toList())
        .as("error records")
        .isEqualTo(expected(this::expectedErrors));
    for (Row row : sink.rows()) {
      assertThat((String) row.get("id")).as("exact values").endsWith("/" + row.get("amount"));
    }
  }

  /** Every write with one token has the same rows and goes to the same shard. */
  void checkTokens() {
    Map<String, SinkScript.Call> first = new HashMap<>();
    for (SinkScript.Call call :
        Stream.concat(sink.calls().stream(), errors.calls().stream()).toList()) {
      SinkScript.Call earlier = first.computeIfAbsent(call.token(), _ -> call);
      assertThat(call.rows()).as("rows of a token").isSameAs(earlier.rows());
      assertThat(call.shard()).as("shard of a token").isEqualTo(earlier.shard());
    }
  }

  /** Each shard has each lane's rows in the lane's order. */
  void checkOrder(int shards) {
    for (int shard = 0; shard < shards; shard++) {
      Map<String, Integer> last = new HashMap<>();
      for (Row row : sink.rows(shard)) {
        String[] id = ((String) row.get("id")).split("/", -1);
        int position = Integer.parseInt(id[1]) * 10 + Integer.parseInt(id[2]);
        assertThat(position).as("order in a lane").isGreaterThan(last.getOrDefault(id[0], -1));
        last.put(id[0], position);
      }
    }
  }

  /** An error record names the payload that it came from, and has that payload's bytes. */
  void checkErrorRecords(boolean sinkIsBehindHolder) {
    ErrorRecord withOriginal = null;
    for (Row row : errors.rows()) {
      ErrorRecord record = ErrorRows.fromRow(row).sharingOriginalOf(withOriginal);
      if (sinkIsBehindHolder && record.sink() != null) {
        assertThat(record.original()).as("original of a record that was held back").isNull();
        continue;
      }
      withOriginal = record;
      String lane = record.position().lane().part();
      int offset = (int) record.position().offset();
      assertThat(record.original().value())
          .asString(UTF_8)
          .isEqualTo(workload.lanes().get(Integer.parseInt(lane)).get(offset));
      if (record.current() instanceof Row current) {
        assertThat(current.get("id")).isEqualTo(Workload.id(lane, offset, record.child() - 1));
      }
    }
  }

  /** no-silent-drop: what leaves a stage is what the next one accounts for. */
  static void checkCounts(Counts counts) {
    Long handedOn = null;
    for (Map.Entry<String, StageCounts> entry : counts.stages().entrySet()) {
      StageCounts stage = entry.getValue();
      if (handedOn != null) {
        assertThat(stage.inputs())
            .as("inputs of %s in %s", entry.getKey(), counts.stages())
            .isEqualTo(handedOn);
      }
      boolean fansOut = entry.getKey().startsWith("flat-map") || entry.getKey().startsWith("stage");
      handedOn = fansOut ? stage.emitted() : stage.passed();
    }
  }

  /** The payloads that have been polled, and have a row that is not yet stored. */
  long undeliveredPayloads(MemorySource source) {
    Set<Object> stored = new HashSet<>(sink.column("id"));
    long count = 0;
    for (int lane = 0; lane < checkedUpTo.length; lane++) {
      for (int offset = (int) source.committed(lane); offset < source.polled(lane); offset++) {
        count += stored.containsAll(expectedRows(lane, offset)) ? 0 : 1;
      }
    }
    return count;
  }

  private Stream<String> errorKeys() {
    return errors.rows().stream()
        .map(
            row -> {
              Row position = (Row) row.get("position");
              Object id =
                  row.get("current") instanceof Row current
                      ? current.get("id")
                      : position.get("part") + "/" + position.get("offset");
              return id + " at " + row.get("stage");
            });
  }

  private List<String> expected(BiFunction<Integer, Integer, List<String>> ofPayload) {
    List<String> all = new ArrayList<>();
    for (int lane = 0; lane < checkedUpTo.length; lane++) {
      for (int offset = 0; offset < workload.lanes().get(lane).size(); offset++) {
        all.addAll(ofPayload.apply(lane, offset));
      }
    }
    return all.stream().sorted().toList();
  }

  private List<String> expectedRows(int lane, int offset) {
    String fates = workload.fates(lane, offset);
    return IntStream.range(0, fates.length())
        .filter(child -> fates.charAt(child) == Workload.GOOD)
        .mapToObj(child -> Workload.id(lane, offset, child))
        .toList();
  }

  private List<String> expectedErrors(int lane, int offset) {
    if (Workload.UNDECODABLE.equals(workload.lanes().get(lane).get(offset))) {
      return List.of(lane + "/" + offset + " at decode");
    }
    String fates = workload.fates(lane, offset);
    return IntStream.range(0, fates.length())
        .filter(child -> Workload.failingStage(fates.charAt(child)) != null)
        .mapToObj(
            child ->
                Workload.id(lane, offset, child)
                    + " at "
                    + Workload.failingStage(fates.charAt(child)))
        .toList();
  }
}
