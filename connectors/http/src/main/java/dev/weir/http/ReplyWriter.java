package dev.weir.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.Metrics;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.ErrorField.Visibility;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.OutputBuffer;
import dev.weir.toolkit.net.HttpServerExchange;
import dev.weir.toolkit.request.Answer;
import dev.weir.toolkit.text.ValueJson;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Chooses the status of each reply, writes its JSON, and counts it.
 *
 * @param responds whether the pipeline returns records, or errors, to its callers
 */
record ReplyWriter(boolean responds, boolean authenticated, Metrics metrics) {
  /** Errors that the pipeline stores are listed only as a hint for the caller. */
  private static final int MAX_LISTED_ERRORS = 100;

  /** Replies to a request whose records the pipeline has processed. */
  void answer(HttpServerExchange exchange, Answer answer) throws IOException {
    int failed = answer.failedPayloads();
    OutputBuffer body = new OutputBuffer();
    body.write(("{\"received\":" + answer.payloads() + ",\"failed\":" + failed).getBytes(UTF_8));
    if (responds) {
      writeArray("records", answer.rows(), body);
    }
    writeArray("errors", errorsOf(answer), body);
    body.write('}');
    send(exchange, statusOf(answer, failed), body);
  }

  /** Replies to a request that has failed as a whole. */
  void refuse(HttpServerExchange exchange, int status, WeirException cause) throws IOException {
    switch (status) {
      case 401 -> exchange.setReplyHeader("WWW-Authenticate", "Bearer");
      case 405 -> exchange.setReplyHeader("Allow", "POST");
      case 429, 503 -> exchange.setReplyHeader("Retry-After", "1");
      default -> {}
    }
    OutputBuffer body = new OutputBuffer();
    body.write(ValueJson.bytes(describe(cause, Visibility.PUBLIC)));
    send(exchange, status, body);
  }

  /** A caller that only submits records would send them again after any status but 200. */
  private int statusOf(Answer answer, int failed) {
    if (failed == 0 || !responds) {
      return 200;
    }
    return failed == answer.payloads() && answer.written() == 0 ? 422 : 207;
  }

  private List<byte[]> errorsOf(Answer answer) {
    List<byte[]> errors = new ArrayList<>();
    int lastIndex = -1;
    for (Answer.Failure failure : answer.failures()) {
      if (!responds && errors.size() == MAX_LISTED_ERRORS) {
        break;
      }
      errors.add(ValueJson.bytes(describe(failure, failure.index() != lastIndex)));
      lastIndex = failure.index();
    }
    return errors;
  }

  private Map<String, Object> describe(Answer.Failure failure, boolean isFirstOfPayload) {
    Map<String, Object> error = new LinkedHashMap<>();
    error.put("index", (long) failure.index());
    error.put("stage", failure.stage());
    // The message of a server or an exception may quote more than this caller has sent.
    boolean trusted = failure.toOrigin() && authenticated;
    error.putAll(
        describe(failure.cause(), trusted ? Visibility.RECORD_CONTENT : Visibility.PUBLIC));
    ByteBuffer original = failure.payload().value();
    if (failure.toOrigin() && isFirstOfPayload && original != null) {
      error.put("original", UTF_8.decode(original.duplicate()).toString());
    }
    return error;
  }

  private static Map<String, Object> describe(WeirException cause, Visibility audience) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("code", cause.code());
    fields.put("explanation", cause.explain(audience));
    String field = cause.field(ErrorField.FIELD);
    if (field != null) {
      fields.put("field", field);
    }
    return fields;
  }

  /** Appends a member to an open object. The elements are JSON already. */
  private static void writeArray(String name, List<byte[]> elements, OutputBuffer body) {
    body.write((",\"" + name + "\":[").getBytes(UTF_8));
    for (int i = 0; i < elements.size(); i++) {
      if (i > 0) {
        body.write(',');
      }
      body.write(elements.get(i));
    }
    body.write(']');
  }

  private void send(HttpServerExchange exchange, int status, OutputBuffer body) throws IOException {
    String help = "Requests that the HTTP source has answered";
    metrics
        .counter("etl_http_requests_total", help, Map.of("status", Integer.toString(status)))
        .add(1);
    body.write('\n');
    exchange.reply(status, "application/json", body.toByteArray());
  }
}
