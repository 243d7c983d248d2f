package dev.weir.elasticsearch;

import dev.weir.toolkit.net.HttpReply;
import tools.jackson.databind.JsonNode;

/** The answer to a request, or to one item of a bulk request. The two have the same form. */
record ApiResult(int status, JsonNode body) {
  boolean isSuccess() {
    return status / 100 == 2;
  }

  /** A data stream that keeps the documents that it rejects reports them as created. */
  boolean isInFailureStore() {
    return body.path("failure_store").asString("").equals("used");
  }

  /** True if the server lacks the API, as Elastic Cloud Serverless lacks some. */
  boolean isApiUnavailable() {
    return type().equals("api_not_available_exception");
  }

  /** The server's name for the error, or empty. Users see it, so any other text is ignored. */
  String type() {
    String type = body.at("/error/type").asString("");
    return type.matches("[a-z_0-9]{1,80}") ? type : "";
  }

  /** The server's message, which may quote the document. */
  String reason() {
    String reason = body.at("/error/reason").asString("");
    String cause = body.at("/error/caused_by/reason").asString("");
    return cause.isEmpty() ? reason : reason + ": " + cause;
  }

  /** Returns the body of a success, and throws for any other status. */
  JsonNode orThrow() {
    if (!isSuccess()) {
      throw type().isEmpty() ? HttpReply.failureOf(status) : ElasticsearchErrors.of(this);
    }
    return body;
  }
}
