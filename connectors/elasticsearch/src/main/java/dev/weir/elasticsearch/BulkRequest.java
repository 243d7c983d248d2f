package dev.weir.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.format.OutputBuffer;
import dev.weir.elasticsearch.DocumentAction.Operation;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import tools.jackson.core.io.JsonStringEncoder;
import tools.jackson.databind.JsonNode;

/** One bulk request, which is filled and then sent. */
final class BulkRequest {
  private static final String PATH =
      "/_bulk?filter_path=items.*.status,items.*.error,items.*.failure_store,error";
  private static final AtomicLong LAST_VERSION = new AtomicLong();

  private final String defaultIndex;
  private final OutputBuffer body = new OutputBuffer();
  private final StringBuilder action = new StringBuilder();
  private int items;

  /**
   * The external version of this request's documents. The server may still execute a request that
   * has timed out, after later ones. Its version is then the lower, so it overwrites nothing.
   */
  private final long version =
      LAST_VERSION.updateAndGet(
          last -> Math.max(last + 1, ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now())));

  /** Items for {@code defaultIndex} need not name it. */
  BulkRequest(String defaultIndex) {
    this.defaultIndex = defaultIndex;
  }

  /** {@code line} is the document with its line ending, and is empty for a delete. */
  void add(Operation operation, String index, String id, byte[] line) {
    action.setLength(0);
    action.append("{\"").append(operation.key).append("\":{");
    if (!index.equals(defaultIndex)) {
      appendText("_index", index).append(',');
    }
    appendText("_id", id);
    if (operation != Operation.CREATE) {
      action.append(",\"version_type\":\"external_gte\",\"version\":").append(version);
    }
    body.write(action.append("}}\n").toString().getBytes(UTF_8));
    body.write(line);
    items++;
  }

  ApiResult send(NodeClient node) {
    return node.call("POST", NameRules.path(defaultIndex) + PATH, body.toByteArray());
  }

  /**
   * Returns each item's result, in order, or throws if the whole request has failed. The reply's
   * {@code errors} flag is ignored: it can be false after items failed for a missing ingest
   * pipeline.
   */
  List<ApiResult> itemsOf(ApiResult reply) {
    List<ApiResult> results = new ArrayList<>(items);
    for (JsonNode item : reply.orThrow().path("items")) {
      for (JsonNode result : item) {
        results.add(new ApiResult(result.path("status").asInt(0), result));
      }
    }
    if (results.size() != items) {
      throw ElasticsearchErrors.notUnderstood();
    }
    return results;
  }

  /** True if the item has taken effect, in this attempt or in an earlier one. */
  static boolean isDone(Operation operation, ApiResult item) {
    return (item.isSuccess() && !item.isInFailureStore())
        || switch (operation) {
          case CREATE -> item.status() == 409;
          case DELETE ->
              item.status() == 404
                  && (item.type().isEmpty() || item.type().equals(ElasticsearchErrors.NO_INDEX));
          case INDEX -> false;
        };
  }

  private StringBuilder appendText(String name, String value) {
    action.append('"').append(name).append("\":\"");
    JsonStringEncoder.getInstance().quoteAsString(value, action);
    return action.append('"');
  }
}
