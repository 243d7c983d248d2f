package dev.weir.elasticsearch;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Creates indexes and remembers their mappings. Both need more rights than writing does, and are
 * left out where the user lacks them. Thread-safe.
 */
final class Indexes {
  private static final int FORBIDDEN = 403;
  private static final int NOT_FOUND = 404;
  private static final int MAX_REMEMBERED_BYTES = 16 << 20;

  private final boolean creates;
  private final boolean detectsDates;
  private final Map<String, Mapping> mappings = new ConcurrentHashMap<>();

  Indexes(boolean creates, boolean detectsDates) {
    this.creates = creates;
    this.detectsDates = detectsDates;
  }

  /** The mapping of an index that some of these documents are about to be sent to. */
  Mapping open(String index, Documents documents, Node node) {
    Mapping known = mappings.get(index);
    if (known != null) {
      return known;
    }
    Outcome reply = askMapping(index, node);
    if (reply.status() == NOT_FOUND && creates) {
      create(index, documents, node);
      reply = askMapping(index, node);
    }
    Mapping mapping = new Mapping();
    take(reply, index, mapping);
    return mapping;
  }

  /** Adds the fields that the server has mapped since. */
  void update(String index, Mapping mapping, Node node) {
    take(askMapping(index, node), index, mapping);
  }

  /** Remembers an index's mapping, if the node gives it. Returns whether it has. */
  boolean learn(String index, Node node) {
    Outcome reply = askMapping(index, node);
    boolean isGiven = reply.isSuccess() && reply.body().findValue("mappings") != null;
    if (isGiven) {
      take(reply, index, new Mapping());
    }
    return isGiven;
  }

  void forget() {
    mappings.clear();
  }

  private void take(Outcome reply, String index, Mapping mapping) {
    if (reply.status() == NOT_FOUND) {
      return;
    }
    if (reply.status() != FORBIDDEN) {
      mapping.add(reply.orThrow());
    }
    if (mappings.values().stream().mapToLong(Mapping::sizeBytes).sum() > MAX_REMEMBERED_BYTES) {
      forget();
    }
    mappings.put(index, mapping);
  }

  private static Outcome askMapping(String index, Node node) {
    return node.call("GET", Names.path(index) + "/_mapping");
  }

  /**
   * Some refusals are left to the write, which may well succeed: another writer was quicker, the
   * name is a data stream's, or the user may only have indexes created by writing.
   */
  private void create(String index, Documents documents, Node node) {
    Outcome templates = node.call("GET", "/_cat/templates?format=json&h=index_patterns");
    if (templates.isNotOffered()) {
      templates = node.call("GET", "/_index_template?filter_path=*.*.index_patterns");
    }
    if (templates.status() == FORBIDDEN) {
      return;
    }
    ObjectNode definition =
        patternsIn(templates.orThrow()).anyMatch(pattern -> matches(pattern, index))
            ? JsonMapper.shared().createObjectNode()
            : Mapping.definition(
                IntStream.range(0, documents.rowCount())
                    .filter(row -> documents.target(row).index().equals(index))
                    .mapToObj(documents::row),
                detectsDates);
    Outcome reply =
        node.call("PUT", Names.path(index), JsonMapper.shared().writeValueAsBytes(definition));
    if (reply.status() != 400 && reply.status() != FORBIDDEN) {
      var _ = reply.orThrow();
    }
  }

  /** One API gives each template's patterns as a list, and the other as {@code [logs-*, app]}. */
  private static Stream<String> patternsIn(JsonNode templates) {
    return templates.findValues("index_patterns").stream()
        .flatMap(
            patterns ->
                patterns.isArray()
                    ? patterns.valueStream().map(JsonNode::asString)
                    : Arrays.stream(patterns.asString("").replaceAll("^\\[|]$", "").split(", ")));
  }

  private static boolean matches(String pattern, String index) {
    return index.matches(Pattern.quote(pattern).replace("*", "\\E.*\\Q"));
  }
}
