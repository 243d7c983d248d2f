package dev.weir.server.rest;

import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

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

  /** Matches a request's path. Each of the route's {@code {variables}} is a named group. */
  Matcher match(String actual) {
    String groups = path.replace(".", "\\.").replaceAll("\\{(\\w+)}", "(?<$1>[^/]*)");
    return Pattern.compile(RestApi.ROOT + groups).matcher(actual);
  }
}
