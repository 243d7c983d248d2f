package dev.weir.elasticsearch;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.elasticsearch.DocumentAction.Operation;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * Empties an index a page at a time, which keeps its mapping and aliases. Unlike a delete by query,
 * no request takes long, and one that has timed out cannot remove later writes.
 */
final class IndexTruncation {
  private static final String PAGE =
      "/_search?size=5000&sort=_doc&_source=false&track_total_hits=false"
          + "&allow_partial_search_results=false";

  private IndexTruncation() {}

  static void empty(String index, NodeClient node) {
    for (JsonNode page = page(index, node); !page.isEmpty(); page = page(index, node)) {
      delete(index, page, node);
    }
  }

  private static JsonNode page(String index, NodeClient node) {
    ApiResult refresh = node.call("POST", NameRules.path(index) + "/_refresh");
    if (refresh.type().equals(ElasticsearchErrors.NO_INDEX)) {
      return MissingNode.getInstance();
    }
    if (refresh.orThrow().at("/_shards/failed").asInt(0) > 0) {
      throw Errors.CONNECTION_FAILED.because("a shard of the index cannot be refreshed");
    }
    JsonNode hits = node.call("GET", NameRules.path(index) + PAGE).orThrow().at("/hits/hits");
    if (!hits.isArray()) {
      throw ElasticsearchErrors.notUnderstood();
    }
    return hits;
  }

  private static void delete(String index, JsonNode hits, NodeClient node) {
    BulkRequest bulk = new BulkRequest(index);
    for (JsonNode hit : hits) {
      if (hit.has("_routing")) {
        throw ElasticsearchErrors.WRITE_REFUSED
            .because("the index holds documents that another writer has routed")
            .with(ErrorField.REMEDY, "Mirror the table in an index of its own.");
      }
      bulk.add(
          Operation.DELETE, hit.path("_index").asString(), hit.path("_id").asString(), new byte[0]);
    }
    for (ApiResult item : bulk.itemsOf(bulk.send(node))) {
      if (!BulkRequest.isDone(Operation.DELETE, item)) {
        throw ElasticsearchErrors.of(item);
      }
    }
  }
}
