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
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The {@code weir} sink and source, each beside its half of {@link GrpcLoop}. */
final class GrpcCases implements Cases {
  private static final int ROWS_PER_CALL = 5_000;
  private static final Secret SECRET = Secret.of(GrpcLoop.SECRET);

  @Override
  public List<Comparison> comparisons() {
    return List.of(
        new Comparison("weir sink", 10_000, 500_000, GrpcCases::weirSink, GrpcCases::loopSink),
        new Comparison(
            "weir source", 10_000, 500_000, GrpcCases::weirSource, GrpcCases::loopSource));
  }

  private static long weirSink(int records, Stopwatch watch) throws Exception {
    Source orders = Order.source(records);
    return countAtLoop(
        records,
        port -> {
          List<String> targets = List.of(GrpcLoop.HOST + ":" + port);
          Sink sink =
              new WeirSink(WeirSinkSettings.builder().targets(targets).secret(SECRET).build());
          Pipelines.time(orders, sink, watch);
        });
  }

  private static long loopSink(int records, Stopwatch watch) throws Exception {
    Stream<byte[]> batches =
        Lists.partition(Order.payloads(records), ROWS_PER_CALL).stream()
            .map(payloads -> GrpcLoop.batchOf(Lists.transform(payloads, Order::parse)));
    return countAtLoop(records, port -> watch.time(() -> GrpcLoop.send(port, batches)));
  }

  /** A receiver is started once for any number of calls, so only the calls are timed. */
  private static long weirSource(int records, Stopwatch watch) throws Exception {
    Tally tally = new Tally(records);
    int port = Ports.free();
    Source source =
        new WeirSource(
            WeirSourceSettings.builder().listen(GrpcLoop.HOST + ":" + port).secret(SECRET).build());
    try (RunningPipeline _ =
        Pipelines.startService(
            Pipelines.between("timed", source, WeirSource.records(Order.class), tally))) {
      sendOrders(port, records, watch);
    }
    return tally.count();
  }

  private static long loopSource(int records, Stopwatch watch) throws Exception {
    return countAtLoop(records, port -> sendOrders(port, records, watch));
  }

  /** The sender encodes as it goes, as any real one must. */
  private static void sendOrders(int port, int records, Stopwatch watch) throws Exception {
    List<Order> orders = IntStream.range(0, records).mapToObj(Order::numbered).toList();
    watch.time(
        () ->
            GrpcLoop.send(
                port, Lists.partition(orders, ROWS_PER_CALL).stream().map(GrpcLoop::batchOf)));
  }

  private static long countAtLoop(int records, Sender sender) throws Exception {
    Tally tally = new Tally(records);
    Server server = GrpcLoop.serve(0, tally);
    try {
      sender.sendTo(server.getPort());
    } finally {
      server.shutdownNow();
    }
    return tally.count();
  }

  private interface Sender {
    void sendTo(int port) throws Exception;
  }
}
