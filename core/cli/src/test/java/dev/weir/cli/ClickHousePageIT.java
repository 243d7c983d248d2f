package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testservers.ClickHouseServer;
import java.io.IOException;

final class ClickHousePageIT extends PageContract {
  @Override
  void run(DocumentedPipeline pipeline) throws IOException {
    ClickHouseServer server = ClickHouseServer.shared();
    server.query("CREATE OR REPLACE TABLE orders (id UInt32, amount Decimal(9, 2)) ORDER BY id");
    workspace.write("orders.jsonl", "{\"id\": 1, \"amount\": 19.95}\n{\"id\": 2, \"amount\": 5}\n");
    replace("http://localhost:8123", server.url());

    workspace.weir("run", file).exits(0);

    assertThat(server.query("SELECT * FROM orders ORDER BY id").lines())
        .containsExactly("1\t19.95", "2\t5");
  }
}
