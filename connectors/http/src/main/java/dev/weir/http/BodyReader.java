package dev.weir.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Framing;
import dev.weir.api.source.Framing.Frame;
import dev.weir.api.source.Meta;
import dev.weir.api.source.Preamble;
import dev.weir.toolkit.net.HttpServerExchange;
import dev.weir.toolkit.request.Request;
import dev.weir.toolkit.request.RequestPayload;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Reads a request's body, and splits it into payloads as the pipeline's format splits a file. */
record BodyReader(HttpSourceSettings settings, String format, Framing framing) {
  private static final int READ_BYTES = 16 << 10;

  void checkSize(long bytes) {
    if (bytes > settings.maxBodySize()) {
      throw Errors.REQUEST_TOO_LARGE
          .because("the body is over " + settings.maxBodySize() + " bytes")
          .with(ErrorField.SETTING, "max_body_size");
    }
  }

  /**
   * The reason why the headers rule this body out, or null. A vague {@code Content-Type} passes, as
   * does the form type that curl sends by default.
   */
  @Nullable String whyUnreadable(HttpServerExchange exchange) {
    if (!List.of("identity", "gzip").contains(encodingOf(exchange))) {
      return "the only compression is gzip";
    }
    String type = typeOf(exchange);
    boolean takesBoth = framing instanceof JsonOrCsv;
    boolean isOtherFormat =
        switch (format) {
          case "json" -> isCsv(type) && !takesBoth;
          case "csv", "tsv" -> type.contains("json");
          default -> false;
        };
    if (isOtherFormat || type.startsWith("multipart/")) {
      return "this pipeline takes "
          + (takesBoth ? "json or csv" : format + " alone, as its format says");
    }
    return null;
  }

  /**
   * Returns all payloads of the body, and reserves their memory with {@code request}.
   *
   * @throws IOException if the body does not arrive whole
   * @throws WeirException if the request must be refused
   */
  List<RequestPayload> read(HttpServerExchange exchange, Request request) throws IOException {
    InputStream body = buffer(exchange.body(), exchange.contentLength(), request);
    try {
      if (encodingOf(exchange).equals("gzip")) {
        try (InputStream inflated = new GZIPInputStream(body)) {
          body = buffer(inflated, -1, request);
        }
      }
      return split(
          framing instanceof JsonOrCsv either && isCsv(typeOf(exchange))
              ? either.openCsv(body)
              : framing.open(body, 0),
          selectedHeaders(exchange));
    } catch (IOException e) {
      throw Errors.BODY_INVALID.causedBy(e).with(ErrorField.REASON, "it cannot be decompressed");
    }
  }

  /** Reserves memory for bytes that have arrived, never for a length that is only announced. */
  private InputStream buffer(InputStream in, long announced, Request request) throws IOException {
    int limit = (int) (announced < 0 ? settings.maxBodySize() : announced);
    byte[] piece = new byte[Math.clamp(limit, 1, READ_BYTES)];
    byte[] all = {};
    int size = 0;
    for (int length; (length = in.read(piece)) >= 0; size += length) {
      checkSize(size + length);
      if (size + length > all.length) {
        int capacity = Math.clamp(2L * all.length, size + length, limit);
        request.reserve(capacity - all.length);
        all = Arrays.copyOf(all, capacity);
      }
      System.arraycopy(piece, 0, all, size, length);
    }
    return new ByteArrayInputStream(all, 0, size);
  }

  private List<RequestPayload> split(Framing.Framer framer, List<Meta.Header> headers)
      throws IOException {
    Instant received = Instant.now();
    List<RequestPayload> payloads = new ArrayList<>();
    for (Frame frame = next(framer); frame != null; frame = next(framer)) {
      if (payloads.size() == settings.maxRecords()) {
        throw Errors.REQUEST_TOO_LARGE
            .because("the body has over " + settings.maxRecords() + " records")
            .with(ErrorField.SETTING, "max_records");
      }
      payloads.add(new FramePayload(frame, received, headers));
    }
    return payloads;
  }

  /**
   * A failure that would stop a file source, such as an unusable header, fails only the request.
   */
  private static @Nullable Frame next(Framing.Framer framer) throws IOException {
    try {
      return framer.next();
    } catch (WeirException e) {
      throw Errors.BODY_INVALID.causedBy(e).with(ErrorField.REASON, e.field(ErrorField.REASON));
    }
  }

  private List<Meta.Header> selectedHeaders(HttpServerExchange exchange) {
    List<Meta.Header> selected = new ArrayList<>();
    for (String name : settings.headers()) {
      for (String value : exchange.headers(name)) {
        selected.add(new Meta.Header(name, value.getBytes(ISO_8859_1)));
      }
    }
    return List.copyOf(selected);
  }

  private static String encodingOf(HttpServerExchange exchange) {
    return requireNonNullElse(exchange.header("Content-Encoding"), "identity")
        .toLowerCase(Locale.ROOT);
  }

  private static String typeOf(HttpServerExchange exchange) {
    return requireNonNullElse(exchange.header("Content-Type"), "").toLowerCase(Locale.ROOT);
  }

  private static boolean isCsv(String type) {
    return type.contains("csv") || type.contains("tab-separated");
  }

  private static final class FramePayload extends RequestPayload {
    private final Frame frame;
    private final Instant received;
    private final List<Header> headers;

    FramePayload(Frame frame, Instant received, List<Header> headers) {
      this.frame = frame;
      this.received = received;
      this.headers = headers;
    }

    @Override
    public ByteBuffer value() {
      return frame.bytes();
    }

    @Override
    public @Nullable Preamble preamble() {
      return frame.preamble();
    }

    @Override
    public @Nullable WeirException defect() {
      return frame.defect();
    }

    @Override
    public long line() {
      return frame.line();
    }

    @Override
    public Instant timestamp() {
      return received;
    }

    @Override
    public List<Header> headers() {
      return headers;
    }
  }
}
