package dev.weir.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.WeirException;
import dev.weir.api.source.Replies;
import dev.weir.api.source.Source;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
import dev.weir.toolkit.request.Request;
import dev.weir.toolkit.request.RequestLimits;
import dev.weir.toolkit.request.RequestPayload;
import dev.weir.toolkit.request.RequestQueue;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A source of requests with no server: callers reach its queue directly. */
final class RequestSource implements Source {
  private final int maxRequests;
  private @Nullable RequestQueue queue;

  RequestSource(int maxRequests) {
    this.maxRequests = maxRequests;
  }

  /** Null if the request is turned away, as it is while nothing runs. */
  @Nullable Request trySend(List<String> payloads) {
    if (queue == null) {
      return null;
    }
    try {
      Request request = queue.open(Duration.ofDays(1));
      request.submit(payloads.stream().map(Body::new).toList());
      return request;
    } catch (WeirException _) {
      return null;
    }
  }

  /** Fails the open requests, as the end of a process does. */
  void hangUp() {
    if (queue != null) {
      queue.close();
      queue = null;
    }
  }

  @Override
  public SourceConnection connect(SourceContext context) {
    queue = new RequestQueue("callers", new RequestLimits(maxRequests, 1 << 20));
    return queue;
  }

  @Override
  public boolean isFinite() {
    return false;
  }

  @Override
  public Replies replies() {
    return Replies.RECORDS;
  }

  @Override
  public String description() {
    return "callers";
  }

  private static final class Body extends RequestPayload {
    private final ByteBuffer value;

    Body(String text) {
      value = ByteBuffer.wrap(text.getBytes(UTF_8));
    }

    @Override
    public ByteBuffer value() {
      return value;
    }
  }
}
