package dev.weir.http;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.toolkit.net.BearerToken;
import dev.weir.toolkit.net.BlockingHttpServer;
import dev.weir.toolkit.net.HttpServerExchange;
import dev.weir.toolkit.request.Request;
import dev.weir.toolkit.request.RequestQueue;
import java.io.IOException;
import java.net.SocketTimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Takes one request from its headers to its reply, on the thread of its connection: it checks the
 * headers, reads the body, submits the records, and waits until the pipeline has answered.
 */
record RequestHandler(
    HttpSourceSettings settings,
    @Nullable BearerToken token,
    BodyReader bodies,
    RequestQueue queue,
    ReplyWriter replies)
    implements BlockingHttpServer.Handler {

  private record Unsupported(int status, String reason) {}

  @Override
  public void handle(HttpServerExchange exchange) throws IOException {
    try {
      authenticate(exchange);
      Unsupported unsupported = findUnsupported(exchange);
      if (unsupported == null) {
        process(exchange);
      } else {
        replies.refuse(
            exchange, unsupported.status, Errors.REQUEST_UNSUPPORTED.because(unsupported.reason));
      }
    } catch (RuntimeException | VirtualMachineError e) {
      WeirException failure = Errors.INTERNAL_FAILURE.wrap(e);
      replies.refuse(exchange, failure.descriptor().projection().httpStatus(), failure);
    }
  }

  @Override
  public void handleError(HttpServerExchange exchange, int status) throws IOException {
    replies.refuse(
        exchange,
        status,
        status != 500
            ? Errors.HEADER_INVALID.because("the request is not valid HTTP, or is too long")
            : Errors.CONNECTION_FAILED.because("the request cannot be served"));
  }

  /** Comes first, so that a caller without the token learns nothing about the service. */
  private void authenticate(HttpServerExchange exchange) {
    if (token != null && !token.isIn(exchange.header("Authorization"))) {
      throw Errors.CREDENTIALS_INVALID.because("needs Authorization: Bearer TOKEN");
    }
    // Any web page can make a browser post to a private address. The browser then sends Origin.
    if (token == null && exchange.header("Origin") != null) {
      throw Errors.PERMISSION_DENIED.because("web pages may not post without a token");
    }
  }

  private @Nullable Unsupported findUnsupported(HttpServerExchange exchange) {
    if (settings.path() != null && !settings.path().equals(exchange.path())) {
      return new Unsupported(404, "nothing is served at this path");
    }
    if (!exchange.method().equals("POST")) {
      return new Unsupported(405, "records come by POST");
    }
    bodies.checkSize(exchange.contentLength());
    String reason = bodies.whyUnreadable(exchange);
    return reason == null ? null : new Unsupported(415, reason);
  }

  private void process(HttpServerExchange exchange) throws IOException {
    try (Request request = queue.open(settings.timeout())) {
      try {
        request.submit(bodies.read(exchange, request));
      } catch (SocketTimeoutException _) {
        // The request's deadline has passed too, so the queue fails it.
      } catch (IOException _) {
        throw Errors.BODY_INVALID.because("it is cut short");
      }
      replies.answer(exchange, request.answer().join());
    }
  }
}
