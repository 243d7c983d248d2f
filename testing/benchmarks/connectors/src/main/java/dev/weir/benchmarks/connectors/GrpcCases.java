package dev.weir.benchmarks.connectors;

import com.google.common.collect.Lists;
import dev.weir.RunningPipeline;
import dev.weir.api.Secret;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Source;
import dev.weir.grpc.WeirSink;
import dev.weir.grpc.WeirSinkSettings;
import dev.weir.grpc.WeirSource;
import dev.weir.grpc.WeirSourceSettings;
import dev.weir.testservers.Ports;
import io.grpc.Server;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The {@code weir} sink and source, each beside its half of {@link GrpcLoop}. */
final class GrpcCases implements Cases {
  private static final int ROWS_PER_CALL = 5_000;
  private static final Secret SECRET = Secret.of(GrpcLoop.SECRET);

  /**
   * Cached, because the garbage collector would copy newly allocated orders during the timed part
   * of a run.
   */
  private final Map<Integer, List<Order>> ordersByCount = new HashMap<>();

  private final OrderCounter counter = new OrderCounter(0);

  // A receiver is started once for any number of calls, so each of these serves all rounds.
  private final Server loop;
  private final RunningPipeline weir;
  private final int weirPort = Ports.free();

  GrpcCases() throws IOException, InterruptedException {
    String listen = GrpcLoop.HOST + ":" + weirPort;
    Source source =
        new WeirSource(WeirSourceSettings.builder().listen(listen).secret(SECRET).build());
    loop = GrpcLoop.serve(0, counter);
    weir =
        Pipelines.startService(
            Pipelines.between(
                "receiving", source, WeirSource.records(Order.class), new IdSink(counter)));
  }

  @Override
  public List<Comparison> comparisons() {
    return List.of(
        new Comparison("weir sink", 10_000, 500_000, this::weirSink, this::loopSink),
        new Comparison(
            "weir source", 10_000, 500_000, sendingTo(weirPort), sendingTo(loop.getPort())));
  }

  @Override
  public void close() {
    weir.close();
    loop.shutdownNow();
  }

  private long weirSink(int records, Stopwatch watch) throws Exception {
    List<String> targets = List.of(GrpcLoop.HOST + ":" + loop.getPort());
    Sink sink = new WeirSink(WeirSinkSettings.builder().targets(targets).secret(SECRET).build());
    Pipelines.time(Order.source(records), sink, watch);
    return counter.takeCount();
  }

  private long loopSink(int records, Stopwatch watch) throws Exception {
    Stream<byte[]> batches =
        Lists.partition(Order.payloads(records), ROWS_PER_CALL).stream()
            .map(payloads -> GrpcLoop.batchOf(Lists.transform(payloads, Order::parse)));
    watch.time(() -> GrpcLoop.send(loop.getPort(), batches));
    return counter.takeCount();
  }

  /** The sender encodes as it goes, as any real one must. */
  private Contender sendingTo(int port) {
    return (records, watch) -> {
      List<Order> orders =
          ordersByCount.computeIfAbsent(
              records, _ -> IntStream.range(0, records).mapToObj(Order::numbered).toList());
      Stream<byte[]> batches =
          Lists.partition(orders, ROWS_PER_CALL).stream().map(GrpcLoop::batchOf);
      watch.time(() -> GrpcLoop.send(port, batches));
      return counter.takeCount();
    };
  }
}
