package dev.weir.elasticsearch;

import dev.weir.toolkit.net.HttpFailures;
import tools.jackson.databind.JsonNode;

/** The answer to a request, or to one item of a bulk request. The two have the same form. */
record Outcome(int status, JsonNode body) {
  boolean isSuccess() {
    return status / 100 == 2;
  }

  /** A data stream that keeps the documents that it rejects reports them as created. */
  boolean isInFailureStore() {
    return body.path("failure_store").asString("").equals("used");
  }

  /** Whether the request is one of those that Elastic Cloud Serverless lacks. */
  boolean isNotOffered() {
    return type().equals("api_not_available_exception");
  }

  /** The server's name for the error, or empty. It is shown, so it must look like a name. */
  String type() {
    String type = body.at("/error/type").asString("");
    return type.matches("[a-z_0-9]{1,80}") ? type : "";
  }

  /** The server's words, which may quote the document. */
  String reason() {
    String reason = body.at("/error/reason").asString("");
    String cause = body.at("/error/caused_by/reason").asString("");
    return cause.isEmpty() ? reason : reason + ": " + cause;
  }

  /** The body of a success. Anything else is thrown. */
  JsonNode orThrow() {
    if (!isSuccess()) {
      throw type().isEmpty() ? HttpFailures.ofStatus(status) : ElasticsearchErrors.of(this);
    }
    return body;
  }
}
