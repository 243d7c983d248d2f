package dev.weir.server.rest;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One operation of the API.
 *
 * @param path as the OpenAPI document spells it, below {@code /api/v1}
 * @param parameters the names that the query may have
 * @param handler gives a plain value, which is sent as JSON
 */
record ApiRoute(
    String method, String path, Set<String> parameters, Function<ApiRequest, Object> handler) {
  static ApiRoute get(String path, Function<ApiRequest, Object> handler, String... parameters) {
    return new ApiRoute("GET", path, Set.of(parameters), handler);
  }

  static ApiRoute post(String path, Function<ApiRequest, Object> handler, String... parameters) {
    return new ApiRoute("POST", path, Set.of(parameters), handler);
  }

  /** The values of the path's {@code {variables}}, or null if {@code actual} is another path. */
  @Nullable Map<String, String> match(String actual) {
    String[] expected = path.split("/", -1);
    String[] segments = actual.split("/", -1);
    if (segments.length != expected.length) {
      return null;
    }
    Map<String, String> variables = new HashMap<>();
    for (int i = 0; i < expected.length; i++) {
      if (expected[i].startsWith("{")) {
        variables.put(expected[i].substring(1, expected[i].length() - 1), segments[i]);
      } else if (!expected[i].equals(segments[i])) {
        return null;
      }
    }
    return variables;
  }
}
