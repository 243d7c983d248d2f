package dev.weir.rocketmq;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class GroupFileTest {
  private static final Path SAMPLES = Path.of("src/test/resources");

  @Test
  void theStoredSampleCountsOnlyForItsGroupAndTopics() {
    assertThat(file(SAMPLES, "paid-orders", "refunds", "other").hasStarted()).isTrue();
    assertThat(file(SAMPLES, "paid-orders", "other").hasStarted()).isFalse();
    assertThat(file(SAMPLES, "other", "orders").hasStarted()).isFalse();
  }

  @Test
  void itIsWrittenAsTheSampleIs(@TempDir Path state) {
    file(state, "paid-orders", "orders", "refunds").saveStarted();

    assertThat(state.resolve("rocketmq-group"))
        .hasSameTextualContentAs(SAMPLES.resolve("rocketmq-group"));
  }

  private static GroupFile file(Path state, String group, String... topics) {
    var settings = RocketMqSourceSettings.builder().nameServers("127.0.0.1:9876");
    return new GroupFile(state, settings.group(group).topics(topics).build());
  }
}
