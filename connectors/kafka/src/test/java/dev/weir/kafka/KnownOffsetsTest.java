package dev.weir.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class KnownOffsetsTest {
  private static final Path SAMPLES = Path.of("src/test/resources");
  private static final String CLUSTER = "MkU3OEVBNTcwNTJENDM2Qk";
  private static final TopicPartition ORDERS = new TopicPartition("orders", 0);

  @TempDir Path state;

  @Test
  void theSampleOpensForItsOwnGroupAlone() {
    assertThat(KnownOffsets.load(SAMPLES, CLUSTER, "order loader").get(ORDERS)).isEqualTo(42);
    assertThat(KnownOffsets.load(SAMPLES, CLUSTER, "other").get(ORDERS)).isNull();
  }

  @Test
  void savesWhatTheSampleHas() {
    KnownOffsets offsets = KnownOffsets.load(state, CLUSTER, "order loader");
    offsets.committed(Map.of(ORDERS, new OffsetAndMetadata(42)));
    offsets.save();

    assertThat(state.resolve("kafka-offsets"))
        .hasSameTextualContentAs(SAMPLES.resolve("kafka-offsets"));
  }

  @Test
  void aGarbledFileIsReportedAsDamaged() throws IOException {
    Files.write(state.resolve("kafka-offsets"), new byte[] {(byte) 0xFF, '\n', 1});

    assertThatThrownBy(() -> KnownOffsets.load(state, CLUSTER, "order loader"))
        .hasMessageContaining("storage.state.corrupted");
  }
}
