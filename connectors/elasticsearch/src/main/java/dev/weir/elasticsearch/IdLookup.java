package dev.weir.elasticsearch;

import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Asks which documents exist. Unlike a search, a multi-get sees writes before a refresh. */
final class IdLookup {
  private static final String PATH = "/_mget?_source=false";

  private IdLookup() {}

  /** The indexes of the rows whose document is not known to be absent. */
  static int[] find(DocumentBlock documents, NodeClient node) {
    ObjectNode request = JsonMapper.shared().createObjectNode();
    ArrayNode wanted = request.putArray("docs");
    for (int row = 0; row < documents.rowCount(); row++) {
      DocumentAction action = documents.action(row);
      wanted.addObject().put("_index", action.index()).put("_id", action.id());
    }
    byte[] body = JsonMapper.shared().writeValueAsBytes(request);
    JsonNode answers = node.call("POST", PATH, body).orThrow().path("docs");
    return IntStream.range(0, documents.rowCount())
        .filter(row -> !isAbsent(answers.path(row)))
        .toArray();
  }

  private static boolean isAbsent(JsonNode answer) {
    return answer.has("found")
        ? !answer.path("found").asBoolean(true)
        : answer.path("error").path("type").asString("").equals(ElasticsearchErrors.NO_INDEX);
  }
}
