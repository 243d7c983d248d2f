package dev.weir.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.WriteResult;
import dev.weir.toolkit.net.HttpCall;
import dev.weir.toolkit.net.HttpReply;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** Turns a webhook's reply into the result of a write. */
final class WebhookReplies {
  private static final int MULTI_STATUS = 207;
  private static final int TOO_LARGE = 413;
  private static final int MAX_MESSAGE_BYTES = 4 << 10;
  private static final JsonFactory JSON = new JsonFactory();

  private WebhookReplies() {}

  /** Throws for any reply that is neither a delivery nor a fault of the rows. */
  static WriteResult interpret(
      HttpCall call, HttpReply reply, int rows, HttpSinkSettings settings) {
    int status = reply.status();
    if (status == MULTI_STATUS) {
      return new WriteResult.RowsRejected(
          listedRows(reply.body(), rows, new RequestSecrets(call, settings)));
    }
    if (status / 100 == 2) {
      return WriteResult.WRITTEN;
    }
    if (status == TOO_LARGE && rows > 1) {
      return WriteResult.Split.inHalves(rows);
    }
    String start =
        new String(reply.body(), 0, Math.min(reply.body().length, MAX_MESSAGE_BYTES), UTF_8);
    String message = new RequestSecrets(call, settings).redact(start);
    if (status == TOO_LARGE || settings.rejectStatuses().contains(status)) {
      return new WriteResult.SomeRowRejected(rejection(status, message));
    }
    throw reply.failure().with(ErrorField.MESSAGE, message);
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
