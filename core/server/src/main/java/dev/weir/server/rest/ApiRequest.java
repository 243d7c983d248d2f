package dev.weir.server.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.json.JsonSettings;
import dev.weir.server.supervisor.ServerErrors;
import dev.weir.toolkit.net.HttpServerExchange;
import dev.weir.toolkit.text.Nearest;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** An authenticated request that has matched a route. */
final class ApiRequest {
  private static final JsonSettings BODY = JsonSettings.DEFAULT.withMaxRecordSize(8 << 20);

  private final HttpServerExchange exchange;
  private final Matcher variables;
  private final Map<String, String> query = new HashMap<>();

  /** Refuses unknown parameters, since a misspelt filter would match every record. */
  ApiRequest(HttpServerExchange exchange, Matcher variables, Set<String> known) {
    this.exchange = exchange;
    this.variables = variables;
    for (String pair : exchange.rawQuery().split("&", -1)) {
      if (!pair.isEmpty()) {
        String[] parts = pair.split("=", 2);
        add(decode(parts[0]), parts.length == 1 ? "" : parts[1], known);
      }
    }
  }

  /** A variable of the route's path. */
  String path(String name) {
    return requireNonNull(variables.group(name));
  }

  @Nullable String text(String name) {
    return query.get(name);
  }

  int number(String name, int fallback, int min, int max) {
    String text = text(name);
    int number = text == null ? fallback : text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : -1;
    if (number < min || number > max) {
      throw invalid(name, "must be a whole number from " + min + " to " + max);
    }
    return number;
  }

  String choice(String name, String fallback, String other) {
    String text = requireNonNullElse(text(name), fallback);
    if (!text.equals(fallback) && !text.equals(other)) {
      throw invalid(name, "must be " + fallback + " or " + other);
    }
    return text;
  }

  boolean flag(String name) {
    return choice(name, "false", "true").equals("true");
  }

  @Nullable Instant time(String name) {
    String text = text(name);
    try {
      return text == null ? null : Instant.parse(text);
    } catch (DateTimeParseException _) {
      throw invalid(name, "must be a time such as 2026-03-01T08:00:00Z");
    }
  }

  /** A JSON object with no other keys than these. No body counts as an empty one. */
  Row body(Set<String> keys) {
    Row body;
    try {
      byte[] bytes = exchange.body().readNBytes(BODY.maxRecordSize() + 1);
      if (bytes.length > BODY.maxRecordSize()) {
        throw Errors.BODY_INVALID.because("it is larger than 8 MiB");
      }
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      body = text.isBlank() ? Row.of() : Json.parser(BODY).apply(text);
    } catch (IOException e) {
      throw Errors.BODY_INVALID
          .causedBy(e)
          .with(ErrorField.REASON, "it is cut short, or not UTF-8");
    } catch (WeirException e) {
      throw Errors.BODY_INVALID.causedBy(e).with(ErrorField.REASON, e.field(ErrorField.REASON));
    }
    if (!keys.containsAll(body.keySet())) {
      throw Errors.BODY_INVALID.because(
          keys.isEmpty()
              ? "the operation takes its parameters in the query"
              : "it may have no other keys than " + String.join(" and ", new TreeSet<>(keys)));
    }
    return body;
  }

  static WeirException invalid(String parameter, String rule) {
    return ServerErrors.PARAMETER_INVALID.because(rule).with(ErrorField.SETTING, parameter);
  }

  private void add(String name, String encoded, Set<String> known) {
    if (!known.contains(name)) {
      throw invalid(name, "there is no such parameter")
          .with(ErrorField.REMEDY, known.isEmpty() ? null : Nearest.advice(name, known));
    }
    if (query.put(name, decode(encoded)) != null) {
      throw invalid(name, "is given twice");
    }
  }

  private static String decode(String text) {
    try {
      return URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException _) {
      throw ServerErrors.PARAMETER_INVALID.because("the query has a % that starts no escape");
    }
  }
}
