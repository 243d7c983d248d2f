package com.example.orders;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.report.ExitReport;
import dev.weir.testkit.MemorySource;
import dev.weir.testkit.ScriptedSink;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class OrdersTest {
  @Test
  void theLastValidVersionOfEachOrderArrives(@TempDir Path data) {
    MemorySource source =
        MemorySource.of(order(1, 100), order(2, 250), order(1, 150), order(2, -1));
    ScriptedSink sink = new ScriptedSink();

    ExitReport report = Orders.pipeline(source, sink).dataDirectory(data).start().await();

    assertThat(sink.column("amountCents")).containsExactly(150L, 250L);
    assertThat(report.counts().errors()).isEqualTo(1);
    assertThat(source.committed(0)).isEqualTo(4);
  }

  private static String order(long id, long amountCents) {
    return "{\"id\": %d, \"customer\": \"ada\", \"amount_cents\": %d}".formatted(id, amountCents);
  }
}
