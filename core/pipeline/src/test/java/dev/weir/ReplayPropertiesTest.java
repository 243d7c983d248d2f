package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.chain.Chain;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.Errors;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.source.Source;
import dev.weir.replay.ErrorFilter;
import dev.weir.replay.ReplayReport;
import dev.weir.replay.ReplayRequest;
import dev.weir.replay.StoredErrors;
import dev.weir.testkit.MemorySource;
import dev.weir.testkit.ScriptedSink;
import dev.weir.testkit.SinkScript;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Seeded pipelines with payloads of several records, nested fan-outs and two sinks. In each round
 * other records are bad, at other stages, and a random part of the list is replayed.
 */
final class ReplayPropertiesTest extends PipelineFixture {
  private final ScriptedSink other = new ScriptedSink();
  private volatile long faultSeed;
  private volatile int faultsInTen;

  record Node(String path) {}

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("weir.replay.seeds", 12));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  @Tag("at-least-once")
  @Tag("no-silent-drop")
  void everyRowReachesEachSinkExactlyOnceWhateverFailsOnTheWay(long seed) {
    Random random = new Random(seed);
    int fanOuts = random.nextInt(4);
    List<String> expected = new ArrayList<>();
    MemorySource source = new MemorySource(2).batchSize(3);
    for (int payload = 0; payload < 8; payload++) {
      StringJoiner array = new StringJoiner(",", "[", "]");
      for (int record = random.nextInt(3); record >= 0; record--) {
        Node root = new Node(payload + "/" + record);
        array.add("{\"path\":\"" + root.path + "\"}");
        leaves(root, fanOuts).forEach(leaf -> expected.add(leaf.path));
      }
      source.add(payload % 2, List.of(array.toString()));
    }
    SinkScript rejecting = SinkScript.rejectRows(row -> isBad("first", row.get("path")));
    sink.always(rejecting);
    other.always(SinkScript.rejectBatchesWith(row -> isBad("second", row.get("path"))));
    Pipeline<Node> pipeline = pipelineOf(source.end(), fanOuts);
    faultSeed = random.nextLong();
    faultsInTen = 3;
    finish(pipeline);

    try (StoredErrors errors = pipeline.storedErrors()) {
      assertThat(errors.count(ErrorFilter.ALL)).isPositive();
      for (int round = 0; round < 3; round++) {
        faultSeed = random.nextLong();
        List<String> some =
            errors
                .list(ErrorFilter.ALL)
                .map(ErrorRecord::id)
                .filter(_ -> random.nextInt(3) > 0)
                .toList();
        sink.next(
            call -> {
              rejecting.answer(call);
              throw Errors.RESPONSE_TIMEOUT.because("the reply was lost");
            });
        ReplayReport report = errors.replay(ReplayRequest.of(ErrorFilter.ALL.withIds(some)));
        assertThat(report.left()).isZero();
      }
      faultsInTen = 0;
      errors.replay(ReplayRequest.ALL);
      assertThat(errors.count(ErrorFilter.ALL)).isZero();
    }
    assertThat(sink.column("path")).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(other.column("path")).containsExactlyInAnyOrderElementsOf(expected);
  }

  private Pipeline<Node> pipelineOf(Source source, int fanOuts) {
    return pipeline(source, Node.class)
        .<Node>chain(
            (nodes, _) -> {
              Chain<Node> chain = nodes;
              for (int level = 0; level < fanOuts; level++) {
                chain = chain.tryMap(node -> check("before", node), ErrorPolicy.TO_ERROR);
                chain =
                    level % 2 == 0
                        ? chain.tryFlatMap(
                            node -> children(check("split", node)), ErrorPolicy.TO_ERROR)
                        : chain.flatMap((node, out) -> children(node).forEach(out::emit));
              }
              return chain.tryMap(node -> check("last", node), ErrorPolicy.TO_ERROR);
            })
        .route("first", _ -> true, sink, Node.class)
        .route("second", _ -> true, other, Node.class);
  }

  private static List<Node> children(Node parent) {
    return IntStream.range(0, 1 + Math.floorMod(parent.path.hashCode(), 3))
        .mapToObj(child -> new Node(parent.path + "/" + child))
        .toList();
  }

  private static Stream<Node> leaves(Node node, int depth) {
    return depth == 0
        ? Stream.of(node)
        : children(node).stream().flatMap(child -> leaves(child, depth - 1));
  }

  private Node check(String stage, Node node) {
    if (isBad(stage, node.path)) {
      throw new IllegalArgumentException("bad");
    }
    return node;
  }

  private boolean isBad(String stage, Object path) {
    return new Random(faultSeed + 7919L * (stage + path).hashCode()).nextInt(10) < faultsInTen;
  }
}
