package dev.weir.examples.flagship;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.examples.flagship.ExpectedTable.Comparison;
import dev.weir.testservers.ClickHouseServer;
import java.util.Map;
import org.junit.jupiter.api.Test;

final class ExpectedTableIT {
  private static final String TABLE = "compared";

  private final ClickHouseServer server = ClickHouseServer.shared();

  @Test
  void tellsMissingRepeatedAndAlteredRowsApart() {
    Sensors.TABLE.create(server, TABLE);
    insert("*", "batch_id > 0");
    assertThat(compare()).isEqualTo(new Comparison(1472, 1399, 73, 0));

    insert("*", "batch_id = 0");
    assertThat(compare().exact()).isTrue();

    insert("*", "batch_id = 1 AND event_seq = 1");
    assertThat(compare()).isEqualTo(new Comparison(1472, 1473, 0, 0));

    insert("* REPLACE (0 AS quality)", "batch_id = 0 AND event_seq = 0");
    assertThat(compare()).isEqualTo(new Comparison(1472, 1474, 0, 1));
  }

  private void insert(String columns, String condition) {
    server.query(
        "INSERT INTO %s SELECT %s FROM (\n%s\n) WHERE %s"
            .formatted(TABLE, columns, Sensors.TABLE.query(), condition),
        Map.of("messages", 20));
  }

  private Comparison compare() {
    return Sensors.TABLE.compare(server, TABLE, 20);
  }
}
