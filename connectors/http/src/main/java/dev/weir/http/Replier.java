package dev.weir.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.Metrics;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.ErrorField.Visibility;
import dev.weir.api.error.WeirException;
import dev.weir.toolkit.request.Answer;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.MimeTypes;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.Scheduler;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;

/** Gives each reply its status and its JSON, and starts sending it. Thread-safe; never blocks. */
final class Replier {
  /** Errors that are kept elsewhere are listed only to give the caller a hint. */
  private static final int MAX_HINTS = 100;

  private static final Duration MAX_DISCARDING = Duration.ofSeconds(10);

  private static final JsonFactory JSON =
      JsonFactory.builder().disable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8).build();

  private final boolean responds;
  private final boolean authenticated;
  private final Metrics metrics;
  private final Map<Integer, Metrics.Counter> counters = new ConcurrentHashMap<>();

  /** {@code responds} says whether the pipeline returns records, or errors, to its callers. */
  Replier(boolean responds, boolean authenticated, Metrics metrics) {
    this.responds = responds;
    this.authenticated = authenticated;
    this.metrics = metrics;
  }

  void answer(Answer answer, Response response, Callback callback) {
    int failed = answer.failedPayloads();
    ByteArrayOutputStream body = new ByteArrayOutputStream(sizeOf(answer));
    body.writeBytes(
        ("{\"received\":" + answer.payloads() + ",\"failed\":" + failed).getBytes(UTF_8));
    if (responds) {
      writeRecords(answer.rows(), body);
    }
    body.writeBytes(",\"errors\":".getBytes(UTF_8));
    List<Answer.Failure> all = answer.failures();
    writeFailures(responds ? all : all.subList(0, Math.min(all.size(), MAX_HINTS)), body);
    body.write('}');
    send(statusOf(answer, failed), body, response, callback);
  }

  /** Closes the connection if some of the body has yet to come. */
  void refuse(Refusal refusal, Response response, Callback callback) {
    if (!response.getRequest().consumeAvailable()) {
      response.getHeaders().put(HttpHeader.CONNECTION, "close");
    }
    sendRefusal(refusal, response, callback);
  }

  /**
   * Refuses at once, and then discards the rest of the body, for which nobody else may be waiting.
   * Many clients read no reply until they have sent it all, and would only see a broken connection.
   */
  void refuseAndDiscard(Refusal refusal, Response response, Callback callback) {
    Request request = response.getRequest();
    if (request.getHeaders().contains(HttpHeader.EXPECT)) {
      refuse(refusal, response, callback);
    } else {
      sendRefusal(
          refusal, response, Callback.from(() -> discard(request, callback), callback::failed));
    }
  }

  private static void discard(Request request, Callback callback) {
    EndPoint socket = request.getConnectionMetaData().getConnection().getEndPoint();
    Scheduler.Task limit =
        request.getComponents().getScheduler().schedule(socket::close, MAX_DISCARDING);
    Content.Source.consumeAll(request, Callback.from(limit::cancel, callback));
  }

  private void sendRefusal(Refusal refusal, Response response, Callback callback) {
    HttpFields.Mutable headers = response.getHeaders();
    switch (refusal.status()) {
      case HttpStatus.UNAUTHORIZED_401 -> headers.put(HttpHeader.WWW_AUTHENTICATE, "Bearer");
      case HttpStatus.METHOD_NOT_ALLOWED_405 -> headers.put(HttpHeader.ALLOW, "POST");
      case HttpStatus.TOO_MANY_REQUESTS_429, HttpStatus.SERVICE_UNAVAILABLE_503 ->
          headers.put(HttpHeader.RETRY_AFTER, "1");
      default -> {}
    }
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    try (JsonGenerator json = JSON.createGenerator(ObjectWriteContext.empty(), body)) {
      json.writeStartObject();
      writeCause(refusal.cause(), Visibility.PUBLIC, json);
      json.writeEndObject();
    }
    send(refusal.status(), body, response, callback);
  }

  /** To a caller that only hands records in, anything but 200 would mean: send them again. */
  private int statusOf(Answer answer, int failed) {
    if (failed == 0 || !responds) {
      return HttpStatus.OK_200;
    }
    return failed == answer.payloads() && answer.written() == 0
        ? HttpStatus.UNPROCESSABLE_ENTITY_422
        : HttpStatus.MULTI_STATUS_207;
  }

  private static int sizeOf(Answer answer) {
    long size = 128;
    for (byte[] row : answer.rows()) {
      size += row.length + 1;
    }
    return Math.toIntExact(size);
  }

  /** The rows are JSON already. */
  private static void writeRecords(List<byte[]> rows, ByteArrayOutputStream body) {
    body.writeBytes(",\"records\":[".getBytes(UTF_8));
    for (int i = 0; i < rows.size(); i++) {
      if (i > 0) {
        body.write(',');
      }
      body.writeBytes(rows.get(i));
    }
    body.write(']');
  }

  private void writeFailures(List<Answer.Failure> failures, ByteArrayOutputStream body) {
    if (failures.isEmpty()) {
      body.writeBytes("[]".getBytes(UTF_8));
      return;
    }
    try (JsonGenerator json = JSON.createGenerator(ObjectWriteContext.empty(), body)) {
      json.writeStartArray();
      int lastIndex = -1;
      for (Answer.Failure failure : failures) {
        json.writeStartObject();
        json.writeNumberProperty("index", failure.index());
        json.writeStringProperty("stage", failure.stage());
        // A server's or an exception's words may quote more than this caller has sent.
        boolean trusted = failure.toOrigin() && authenticated;
        writeCause(failure.cause(), trusted ? Visibility.RECORD_CONTENT : Visibility.PUBLIC, json);
        if (failure.toOrigin() && failure.index() != lastIndex) {
          writeIfPresent("original", textOf(failure.payload().value()), json);
        }
        lastIndex = failure.index();
        json.writeEndObject();
      }
      json.writeEndArray();
    }
  }

  private static void writeCause(WeirException cause, Visibility audience, JsonGenerator json) {
    json.writeStringProperty("code", cause.code());
    json.writeStringProperty("explanation", cause.explain(audience));
    writeIfPresent("field", cause.field(ErrorField.FIELD), json);
  }

  private static void writeIfPresent(String name, @Nullable String value, JsonGenerator json) {
    if (value != null) {
      json.writeStringProperty(name, value);
    }
  }

  private static @Nullable String textOf(@Nullable ByteBuffer bytes) {
    return bytes == null ? null : UTF_8.decode(bytes.duplicate()).toString();
  }

  private void send(int status, ByteArrayOutputStream body, Response response, Callback callback) {
    counters.computeIfAbsent(status, this::counter).add(1);
    body.write('\n');
    response.setStatus(status);
    response.getHeaders().put(MimeTypes.Type.APPLICATION_JSON.getContentTypeField());
    response.write(true, ByteBuffer.wrap(body.toByteArray()), callback);
  }

  private Metrics.Counter counter(int status) {
    return metrics.counter(
        "etl_http_requests_total",
        "Requests that the HTTP source has answered",
        Map.of("status", Integer.toString(status)));
  }
}
