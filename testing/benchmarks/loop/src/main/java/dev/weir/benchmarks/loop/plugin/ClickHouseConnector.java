package dev.weir.benchmarks.loop.plugin;

import dev.weir.benchmarks.loop.Job;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.sink.SinkConnector;

/** Its one setting, {@code job}, is the harness's arguments with spaces between them. */
public final class ClickHouseConnector extends SinkConnector {
  static final String VERSION = "1";
  private static final String JOB = "job";

  private Map<String, String> settings = Map.of();

  static Job job(Map<String, ?> settings) {
    return Job.of(String.valueOf(settings.get(JOB)).split(" ", -1));
  }

  @Override
  public ConfigDef config() {
    return new ConfigDef()
        .define(JOB, ConfigDef.Type.STRING, ConfigDef.Importance.HIGH, "What to run.");
  }

  @Override
  public void start(Map<String, String> given) {
    settings = given;
  }

  @Override
  public Class<? extends Task> taskClass() {
    return ClickHouseTask.class;
  }

  @Override
  public List<Map<String, String>> taskConfigs(int tasks) {
    return Collections.nCopies(tasks, settings);
  }

  @Override
  public void stop() {}

  @Override
  public String version() {
    return VERSION;
  }
}
