package dev.weir.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.WriteResult;
import dev.weir.toolkit.net.HttpFailures;
import java.io.ByteArrayOutputStream;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodySubscribers;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** Says what a webhook's reply means for the rows. */
final class WebhookReplies {
  private static final int MULTI_STATUS = 207;
  private static final int TOO_LARGE = 413;
  private static final int MAX_LIST_BYTES = 64 << 20;
  private static final int MAX_MESSAGE_BYTES = 4 << 10;
  private static final JsonFactory JSON = new JsonFactory();

  private WebhookReplies() {}

  /** Reads a reply to its end, and keeps its start. */
  static HttpResponse.BodySubscriber<byte[]> keep(HttpResponse.ResponseInfo reply) {
    int limit = reply.statusCode() == MULTI_STATUS ? MAX_LIST_BYTES : MAX_MESSAGE_BYTES;
    ByteArrayOutputStream kept = new ByteArrayOutputStream();
    return BodySubscribers.mapping(
        BodySubscribers.ofByteArrayConsumer(
            chunk ->
                chunk.ifPresent(
                    bytes -> kept.write(bytes, 0, Math.min(bytes.length, limit - kept.size())))),
        _ -> kept.toByteArray());
  }

  /** Throws for any reply that is neither a delivery nor a fault of the rows. */
  static WriteResult interpret(HttpResponse<byte[]> reply, int rows, HttpSinkSettings settings) {
    int status = reply.statusCode();
    if (status == MULTI_STATUS) {
      return new WriteResult.RowsRejected(
          listedRows(reply.body(), rows, new RequestSecrets(reply.request(), settings)));
    }
    if (status / 100 == 2) {
      return WriteResult.WRITTEN;
    }
    if (status == TOO_LARGE && rows > 1) {
      return WriteResult.Split.inHalves(rows);
    }
    String message =
        new RequestSecrets(reply.request(), settings).redact(new String(reply.body(), UTF_8));
    if (status == TOO_LARGE || settings.rejectStatuses().contains(status)) {
      return new WriteResult.SomeRowRejected(rejection(status, message));
    }
    throw HttpFailures.of(reply).with(ErrorField.MESSAGE, message);
  }

  /** The rows that {@code errors} lists by index, as Weir's own source answers. */
  private static Map<Integer, WeirException> listedRows(
      byte[] body, int rows, RequestSecrets secrets) {
    Map<Integer, WeirException> rejected = new HashMap<>();
    try (JsonParser json = JSON.createParser(ObjectReadContext.empty(), body)) {
      json.nextToken();
      for (String name = json.nextName(); name != null; name = json.nextName()) {
        if (json.nextToken() == JsonToken.START_ARRAY && name.equals("errors")) {
          while (json.nextToken() != JsonToken.END_ARRAY) {
            readError(json, rows, secrets, rejected);
          }
        } else {
          json.skipChildren();
        }
      }
    } catch (JacksonException _) {
      throw partlyStored();
    }
    if (rejected.isEmpty()) {
      throw partlyStored();
    }
    return rejected;
  }

  private static void readError(
      JsonParser json, int rows, RequestSecrets secrets, Map<Integer, WeirException> rejected) {
    int index = -1;
    String explanation = "";
    for (String name = json.nextName(); name != null; name = json.nextName()) {
      JsonToken value = json.nextToken();
      if (name.equals("index") && value == JsonToken.VALUE_NUMBER_INT) {
        index = json.getIntValue();
      } else if (name.equals("explanation") && value == JsonToken.VALUE_STRING) {
        explanation = secrets.redact(json.getString());
      }
      json.skipChildren();
    }
    if (index < 0 || index >= rows) {
      throw partlyStored();
    }
    rejected.putIfAbsent(index, rejection(MULTI_STATUS, explanation));
  }

  private static WeirException partlyStored() {
    return Errors.BODY_INVALID
        .because("the server has taken only some rows, and does not say which")
        .with(ErrorField.SERVER_CODE, MULTI_STATUS)
        .with(ErrorField.REMEDY, "Have it list the others as {\"errors\": [{\"index\": N}]}.");
  }

  private static WeirException rejection(int status, String message) {
    return Errors.SINK_REJECTED
        .because("the server answered with HTTP status " + status)
        .with(ErrorField.SERVER_CODE, status)
        .with(ErrorField.MESSAGE, message.isEmpty() ? null : message);
  }
}
