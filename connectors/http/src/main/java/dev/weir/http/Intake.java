package dev.weir.http;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.SourceContext;
import dev.weir.toolkit.request.RequestQueue;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Refuses each request, or starts its {@link Exchange}. It never blocks. */
final class Intake extends Handler.Abstract.NonBlocking {
  private final HttpSourceSettings settings;
  private final Gate gate;
  private final Bodies bodies;
  private final RequestQueue queue;
  private final Replier replier;

  Intake(
      HttpSourceSettings settings,
      Gate gate,
      Bodies bodies,
      RequestQueue queue,
      SourceContext context) {
    this.settings = settings;
    this.gate = gate;
    this.bodies = bodies;
    this.queue = queue;
    this.replier = new Replier(context.responds(), settings.requireToken(), context.metrics());
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) {
    Refusal refusal = gate.refusalOf(request);
    if (refusal == null) {
      try {
        new Exchange(queue.open(settings.timeout()), response, callback, bodies, replier).start();
        return true;
      } catch (WeirException e) {
        refusal = new Refusal(e);
      }
    }
    replier.refuseAndDiscard(refusal, response, callback);
    return true;
  }

  /** For what Jetty refuses by itself, in place of its page, which quotes the request. */
  boolean answerMalformed(Request request, Response response, Callback callback) {
    int status = response.getStatus();
    WeirException cause =
        status < 500
            ? Errors.HEADER_INVALID.because("the request is not valid HTTP, or is too long")
            : Errors.CONNECTION_FAILED.because("the request cannot be served");
    replier.refuse(new Refusal(status, cause), response, callback);
    return true;
  }
}
