package dev.weir.server.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import dev.weir.api.config.Nearest;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A request that has the token, and has found its route. */
final class Request {
  private final Map<String, String> variables;
  private final Map<String, String> query = new HashMap<>();

  /** Refuses a parameter that is not {@code known}: a misspelt filter would choose every record. */
  Request(HttpExchange exchange, Map<String, String> variables, Set<String> known) {
    this.variables = variables;
    for (String pair :
        requireNonNullElse(exchange.getRequestURI().getRawQuery(), "").split("&", -1)) {
      if (!pair.isEmpty()) {
        String[] parts = pair.split("=", 2);
        add(URLDecoder.decode(parts[0], UTF_8), parts.length == 1 ? "" : parts[1], known);
      }
    }
  }

  /** A variable of the route's path. */
  String path(String name) {
    return requireNonNull(variables.get(name));
  }

  @Nullable String text(String name) {
    return query.get(name);
  }

  /** A whole number from 1 to {@code max}. */
  int count(String name, int usual, int max) {
    String text = text(name);
    int count = text == null ? usual : text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : 0;
    if (count < 1 || count > max) {
      throw invalid(name, "must be from 1 to " + max);
    }
    return count;
  }

  static WeirException invalid(String parameter, String rule) {
    return RestErrors.PARAMETER_INVALID.because(rule).with(ErrorField.SETTING, parameter);
  }

  private void add(String name, String encoded, Set<String> known) {
    if (!known.contains(name)) {
      throw invalid(name, "there is no such parameter")
          .with(ErrorField.REMEDY, known.isEmpty() ? null : Nearest.advice(name, known));
    }
    if (query.put(name, URLDecoder.decode(encoded, UTF_8)) != null) {
      throw invalid(name, "is given twice");
    }
  }
}
