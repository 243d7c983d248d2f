package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testservers.MongoServer;
import java.io.IOException;
import org.junit.jupiter.api.Tag;

@Tag("mongodb")
final class MongoDbPageIT extends PageContract {
  @Override
  void run(DocumentedPipeline pipeline) throws IOException {
    MongoServer server = MongoServer.shared();
    workspace.write(
        "orders.jsonl", "{\"id\": 1, \"state\": \"new\"}\n{\"id\": 1, \"state\": \"paid\"}\n");
    replace("mongodb://127.0.0.1:27017", server.urlWithCredentials());

    workspace.weir("run", file).exits(0);

    assertThat(server.documents("shop", "orders"))
        .map(order -> order.getString("state").getValue())
        .containsExactly("paid");
  }
}
