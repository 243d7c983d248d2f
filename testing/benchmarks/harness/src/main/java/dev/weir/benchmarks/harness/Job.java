package dev.weir.benchmarks.harness;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a contender is asked to do. The peers always have one worker, and always end.
 *
 * @param checkout the folder whose launcher runs a pipeline file
 * @param linger if given, the contender runs until it is stopped, with batches that wait this long
 */
record Job(
    Workload workload,
    String brokers,
    String topic,
    String registry,
    String clickHouse,
    Path checkout,
    int workers,
    @Nullable Duration linger) {

  /** For a Java program. The linger is in milliseconds. */
  String arguments() {
    List<String> arguments =
        new ArrayList<>(
            List.of(workload.shape, brokers, topic, registry, clickHouse, workload.tableName()));
    arguments.add(Integer.toString(workers));
    if (linger != null) {
      arguments.add(Long.toString(linger.toMillis()));
    }
    return String.join(" ", arguments);
  }

  /** For a pipeline file, in the shell's syntax. */
  String variables() {
    return "KAFKA_BROKERS=%s KAFKA_TOPIC=%s REGISTRY_URL=%s CLICKHOUSE_URL=%s WORKERS=%d"
            .formatted(brokers, topic, registry, clickHouse, workers)
        + " KAFKA_GROUP=$RANDOM$RANDOM CLICKHOUSE_TABLE="
        + workload.tableName()
        + (linger == null ? "" : " UNTIL=stopped LINGER=" + linger.toMillis() + "ms");
  }
}
