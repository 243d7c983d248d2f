package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testservers.SearchServer;
import dev.weir.testservers.SearchServer.Product;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Also runs the example that the page names. */
final class ElasticsearchPageIT extends PageContract {
  private final SearchServer server = SearchServer.shared(Product.ELASTICSEARCH);

  @Override
  void run(DocumentedPipeline pipeline) throws IOException {
    workspace.write(
        "orders.jsonl", "{\"id\": 1, \"state\": \"new\"}\n{\"id\": 1, \"state\": \"paid\"}\n");
    replace("http://127.0.0.1:9200", server.url());

    workspace.weir("run", file).exits(0);

    assertThat(server.hits("orders"))
        .map(order -> order.at("/_source/state").asString())
        .containsExactly("paid");
  }

  @Test
  void searchExampleFillsAnIndexForEachMonth(@TempDir Path directory) throws IOException {
    workspace = new Workspace(directory);
    workspace.copy(Workspace.CHECKOUT.resolve("examples/search"));
    workspace.environment.put("SEARCH_URL", server.url());

    workspace.weir("run", directory.resolve("pipeline.yaml")).exits(0);

    assertThat(server.hits("sales-*"))
        .map(hit -> hit.get("_index").asString() + " " + hit.get("_id").asString())
        .containsExactlyInAnyOrder(
            "sales-2024.01 1001", "sales-2024.01 1002", "sales-2024.02 1003");
    assertThat(server.hits("rejected-sales"))
        .map(hit -> hit.at("/_source/code").asString())
        .containsExactly("record.value.invalid");
  }
}
