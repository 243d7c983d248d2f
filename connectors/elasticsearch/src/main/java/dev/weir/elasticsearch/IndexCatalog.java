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
 * Creates indexes and caches their mappings. Both need more privileges than writing does, and are
 * skipped if the user lacks them. Thread-safe.
 */
final class IndexCatalog {
  private static final int FORBIDDEN = 403;
  private static final int NOT_FOUND = 404;
  private static final int MAX_CACHED_BYTES = 16 << 20;

  private final boolean createsIndexes;
  private final boolean detectsDates;
  private final Map<String, IndexMapping> mappings = new ConcurrentHashMap<>();

  IndexCatalog(boolean createsIndexes, boolean detectsDates) {
    this.createsIndexes = createsIndexes;
    this.detectsDates = detectsDates;
  }

  /** Returns an index's mapping. A missing index is first created to fit these documents. */
  IndexMapping open(String index, DocumentBlock documents, NodeClient node) {
    IndexMapping known = mappings.get(index);
    if (known != null) {
      return known;
    }
    ApiResult reply = fetchMapping(index, node);
    if (reply.status() == NOT_FOUND && createsIndexes) {
      create(index, documents, node);
      reply = fetchMapping(index, node);
    }
    IndexMapping mapping = new IndexMapping();
    cache(reply, index, mapping);
    return mapping;
  }

  /** Adds the fields that the server has mapped since the mapping was last read. */
  void update(String index, IndexMapping mapping, NodeClient node) {
    cache(fetchMapping(index, node), index, mapping);
  }

  /** Caches an index's mapping, and returns true, if the node returns one. */
  boolean tryToLoad(String index, NodeClient node) {
    ApiResult reply = fetchMapping(index, node);
    boolean hasMapping = reply.isSuccess() && reply.body().findValue("mappings") != null;
    if (hasMapping) {
      cache(reply, index, new IndexMapping());
    }
    return hasMapping;
  }

  void clearCache() {
    mappings.clear();
  }

  private void cache(ApiResult reply, String index, IndexMapping mapping) {
    if (reply.status() == NOT_FOUND) {
      return;
    }
    if (reply.status() != FORBIDDEN) {
      mapping.add(reply.orThrow());
    }
    if (mappings.values().stream().mapToLong(IndexMapping::sizeBytes).sum() > MAX_CACHED_BYTES) {
      clearCache();
    }
    mappings.put(index, mapping);
  }

  private static ApiResult fetchMapping(String index, NodeClient node) {
    return node.call("GET", NameRules.path(index) + "/_mapping");
  }

  /**
   * Ignores a 400 or 403, since the write may still succeed: another writer may have been quicker,
   * the name may be a data stream's, or the user may be allowed to create indexes only by writing.
   */
  private void create(String index, DocumentBlock documents, NodeClient node) {
    ApiResult templates = node.call("GET", "/_cat/templates?format=json&h=index_patterns");
    if (templates.isApiUnavailable()) {
      templates = node.call("GET", "/_index_template?filter_path=*.*.index_patterns");
    }
    if (templates.status() == FORBIDDEN) {
      return;
    }
    ObjectNode definition =
        patternsIn(templates.orThrow()).anyMatch(pattern -> matches(pattern, index))
            ? JsonMapper.shared().createObjectNode()
            : IndexMapping.definition(
                IntStream.range(0, documents.rowCount())
                    .filter(row -> documents.action(row).index().equals(index))
                    .mapToObj(documents::row),
                detectsDates);
    ApiResult reply =
        node.call("PUT", NameRules.path(index), JsonMapper.shared().writeValueAsBytes(definition));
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
