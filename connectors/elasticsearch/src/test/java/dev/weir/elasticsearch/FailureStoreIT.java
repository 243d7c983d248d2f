package dev.weir.elasticsearch;

import static dev.weir.elasticsearch.OnServer.deliver;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;
import dev.weir.testservers.SearchServer;
import dev.weir.testservers.SearchServer.Product;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Only Elasticsearch has failure stores. */
final class FailureStoreIT {
  private final OnServer on = new OnServer(SearchServer.shared(Product.ELASTICSEARCH));

  @Test
  @Tag("no-silent-drop")
  void aDocumentThatGoesToTheFailureStoreIsRejected() {
    on.call(
        "PUT",
        "/_index_template/" + on.index(),
        """
        {'index_patterns': ['%s*'], 'data_stream': {}, 'template': {
          'mappings': {'properties': {'n': {'type': 'long'}}},
          'data_stream_options': {'failure_store': {'enabled': true}}}}"""
            .formatted(on.index()));

    Map<Integer, WeirException> rejected =
        deliver(
            on.settings().timestamp(_ -> "2026-01-01T00:00:00Z"),
            Row.of("n", 1L),
            Row.of("n", "one"));

    assertThat(rejected).containsOnlyKeys(1);
    assertThat(rejected.get(1).getMessage()).contains("record.sink.rejected", "failure store");
    assertThat(on.documents()).map(row -> row.get("n")).containsExactly(1L);
  }
}
