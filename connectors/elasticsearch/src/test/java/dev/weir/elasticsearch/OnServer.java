package dev.weir.elasticsearch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Sink;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.json.JsonSettings;
import dev.weir.testkit.DrivenSink;
import dev.weir.testservers.SearchServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** An index of its own on a server, and ways to write to it and to read it. */
record OnServer(SearchServer server, String index) {
  OnServer(SearchServer server) {
    this(server, "test-" + UUID.randomUUID());
  }

  static Sink sink(ElasticsearchSettings.Builder settings) {
    return new ElasticsearchSink(settings.build(), Json.linesWriter());
  }

  static DrivenSink<Row> drive(ElasticsearchSettings.Builder settings) {
    return new DrivenSink<>(sink(settings), Row.class, Path.of("unused"));
  }

  static Map<Integer, WeirException> deliver(ElasticsearchSettings.Builder settings, Row... rows) {
    try (DrivenSink<Row> sink = drive(settings)) {
      return sink.deliver(List.of(rows));
    }
  }

  static WeirException failureOf(Runnable action) {
    WeirException failure = catchThrowableOfType(WeirException.class, action::run);
    assertThat((Throwable) failure).isNotNull();
    return failure;
  }

  ElasticsearchSettings.Builder settings() {
    return ElasticsearchSettings.builder().url(server.url()).index(index);
  }

  /** Single quotes stand for double ones. */
  JsonNode call(String method, String path, String body) {
    return server.call(method, path, body.replace('\'', '"'));
  }

  void create(String definition) {
    call("PUT", "/" + index, definition);
  }

  List<Row> documents() {
    Function<String, Row> parser = Json.parser(JsonSettings.DEFAULT);
    return server.hits(index).stream()
        .map(hit -> parser.apply(hit.get("_source").toString()))
        .toList();
  }

  List<String> ids() {
    return server.hits(index).stream().map(hit -> hit.get("_id").asString()).toList();
  }

  JsonNode properties() {
    return call("GET", "/" + index + "/_mapping", "").path(index).at("/mappings/properties");
  }
}
