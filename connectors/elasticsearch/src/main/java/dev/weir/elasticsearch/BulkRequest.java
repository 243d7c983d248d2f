package dev.weir.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.format.OutputBuffer;
import dev.weir.elasticsearch.Target.Operation;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import tools.jackson.core.io.JsonStringEncoder;
import tools.jackson.databind.JsonNode;

/** One bulk request, which is filled and then sent. */
final class Bulk {
  private static final String PATH =
      "/_bulk?filter_path=items.*.status,items.*.error,items.*.failure_store,error";
  private static final AtomicLong LAST_VERSION = new AtomicLong();

  private final String usualIndex;
  private final OutputBuffer body = new OutputBuffer();
  private final StringBuilder action = new StringBuilder();
  private int items;

  /**
   * A request that was given up may still be carried out, after later ones. Its versions are lower
   * than theirs, so the server then refuses it.
   */
  private final long version =
      LAST_VERSION.updateAndGet(
          last -> Math.max(last + 1, ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now())));

  /** Items for {@code usualIndex} need not name it. */
  Bulk(String usualIndex) {
    this.usualIndex = usualIndex;
  }

  /** {@code line} is the document with its line ending, and is empty for a delete. */
  void add(Operation operation, String index, String id, byte[] line) {
    action.setLength(0);
    action.append("{\"").append(operation.key).append("\":{");
    if (!index.equals(usualIndex)) {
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

  Outcome send(Node node) {
    return node.call("POST", Names.path(usualIndex) + PATH, body.toByteArray());
  }

  /**
   * What became of each item, in order. A failure of the whole request is thrown. The reply's flag
   * {@code errors} is no shortcut: it can be false where items failed for a missing ingest
   * pipeline.
   */
  List<Outcome> itemsOf(Outcome reply) {
    List<Outcome> outcomes = new ArrayList<>(items);
    for (JsonNode item : reply.orThrow().path("items")) {
      for (JsonNode result : item) {
        outcomes.add(new Outcome(result.path("status").asInt(0), result));
      }
    }
    if (outcomes.size() != items) {
      throw ElasticsearchErrors.notUnderstood();
    }
    return outcomes;
  }

  /** Whether the item has left the index as it was meant to, now or on an earlier attempt. */
  static boolean isDone(Operation operation, Outcome item) {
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
