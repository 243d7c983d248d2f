package dev.weir.http;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.toolkit.request.Answer;
import dev.weir.toolkit.request.Request;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.Executor;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.Invocable;
import org.jspecify.annotations.Nullable;

/**
 * One admitted request: it reads the body as it comes, submits the payloads, and replies once. The
 * lock keeps the reading apart from a reply at the deadline, which can come at any time.
 */
final class Exchange implements Invocable.Task {
  /** Up to these sizes, work is done on the spot: a change of threads would cost more. */
  private static final int SMALL_BODY_BYTES = 32 << 10;

  private static final int SMALL_REPLY_RECORDS = 256;

  private final Request request;
  private final Response response;
  private final Callback callback;
  private final Bodies bodies;
  private final Replier replier;
  private final Executor pool;
  private final HttpFields headers;
  private byte[] body = {};
  private int size;
  private boolean replied;

  Exchange(Request request, Response response, Callback callback, Bodies bodies, Replier replier) {
    this.request = request;
    this.response = response;
    this.callback = Callback.from(request::close, callback);
    this.bodies = bodies;
    this.replier = replier;
    this.pool = response.getRequest().getComponents().getExecutor();
    this.headers = response.getRequest().getHeaders();
  }

  void start() {
    var _ = request.answer().whenComplete(this::ended);
    run();
  }

  /** Reads what has come. Jetty calls it again when there is more. */
  @Override
  public void run() {
    try {
      byte[] whole = readAvailable();
      if (whole == null) {
        return;
      }
      if (whole.length <= SMALL_BODY_BYTES && !Bodies.isGzip(headers)) {
        submit(whole);
      } else {
        pool.execute(() -> submit(whole));
      }
    } catch (RuntimeException e) {
      refuseUnread(e);
    }
  }

  @Override
  public InvocationType getInvocationType() {
    return InvocationType.NON_BLOCKING;
  }

  /** The body, once it is whole. */
  private synchronized byte @Nullable [] readAvailable() {
    while (!replied) {
      Content.Chunk chunk = response.getRequest().read();
      if (chunk == null) {
        response.getRequest().demand(this);
        return null;
      }
      try {
        if (Content.Chunk.isFailure(chunk)) {
          throw Errors.BODY_INVALID.because("it is cut short");
        }
        append(chunk.getByteBuffer());
        if (chunk.isLast()) {
          byte[] whole = size == body.length ? body : Arrays.copyOf(body, size);
          body = new byte[0];
          return whole;
        }
      } finally {
        chunk.release();
      }
    }
    return null;
  }

  /** Memory is taken for bytes that have come, never for a length that is only announced. */
  private void append(ByteBuffer bytes) {
    int length = bytes.remaining();
    long announced = response.getRequest().getLength();
    long limit = announced < 0 ? bodies.settings().maxBodySize() : announced;
    if (size + length > limit) {
      throw Bodies.tooLarge(bodies.settings());
    }
    if (size + length > body.length) {
      int capacity = Math.clamp(2L * body.length, size + length, (int) limit);
      request.reserve(capacity - body.length);
      body = Arrays.copyOf(body, capacity);
    }
    bytes.get(body, size, length);
    size += length;
  }

  private void submit(byte[] whole) {
    try {
      request.submit(bodies.cut(whole, headers, request));
    } catch (RuntimeException e) {
      refuse(e);
    }
  }

  private void ended(@Nullable Answer answer, @Nullable Throwable failure) {
    if (failure != null) {
      refuse(failure);
    } else if (answer != null) {
      if (answer.rows().size() + answer.failures().size() <= SMALL_REPLY_RECORDS) {
        answer(answer);
      } else {
        pool.execute(() -> answer(answer));
      }
    }
  }

  private void answer(Answer answer) {
    reply(() -> replier.answer(answer, response, callback));
  }

  private void refuse(Throwable failure) {
    WeirException cause = Errors.INTERNAL_FAILURE.wrap(failure);
    reply(() -> replier.refuse(new Refusal(cause), response, callback));
  }

  /** Only while reading, when no call to {@link #run} is pending. Its room is free at once. */
  private void refuseUnread(RuntimeException failure) {
    Refusal refusal = new Refusal(Errors.INTERNAL_FAILURE.wrap(failure));
    synchronized (this) {
      body = new byte[0];
    }
    request.close();
    reply(() -> replier.refuseAndDiscard(refusal, response, callback));
  }

  private void reply(Runnable write) {
    synchronized (this) {
      if (replied) {
        return;
      }
      replied = true;
    }
    try {
      write.run();
    } catch (RuntimeException e) {
      callback.failed(e);
    }
  }
}
