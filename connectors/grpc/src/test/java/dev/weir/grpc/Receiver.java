package dev.weir.grpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.Pipeline;
import dev.weir.RunningPipeline;
import dev.weir.api.Secret;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.type.Row;
import dev.weir.testkit.ScriptedSink;
import dev.weir.testservers.Ports;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.awaitility.core.ConditionFactory;

/** A pipeline from the {@code weir} source into memory. */
final class Receiver implements AutoCloseable {
  static final Secret SECRET = Secret.of("open sesame");

  final int port = Ports.free();
  final String address = "127.0.0.1:" + port;
  final ScriptedSink stored = new ScriptedSink();
  final ScriptedSink errors = new ScriptedSink();
  final WeirSourceSettings.Builder settings =
      WeirSourceSettings.builder().listen(address).secret(SECRET);
  RunningPipeline running;

  static ConditionFactory soon() {
    return await().pollInterval(Duration.ofMillis(10)).atMost(Duration.ofMinutes(2));
  }

  Receiver start(Path data) {
    return start(data, ErrorPolicy.TO_ERROR);
  }

  Receiver start(Path data, ErrorPolicy onRejection) {
    return start(
        Pipeline.named("in-" + port)
            .from(new WeirSource(settings.build()), WeirSource.records(Row.class))
            .to(stored, Row.class, onRejection)
            .errorsTo(errors)
            .dataDirectory(data));
  }

  Receiver start(Pipeline<?> pipeline) {
    running = pipeline.start();
    soon().until(() -> running.health().isReady() || running.report().isDone());
    assertThat(running.report().getNow(null)).isNull();
    return this;
  }

  WeirSinkSettings.Builder sender() {
    return WeirSinkSettings.builder().targets(List.of(address)).secret(SECRET);
  }

  @Override
  public void close() {
    if (running != null) {
      running.close();
    }
  }
}
