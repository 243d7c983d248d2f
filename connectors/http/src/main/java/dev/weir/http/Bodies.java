package dev.weir.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.OutputBuffer;
import dev.weir.api.source.Framing;
import dev.weir.api.source.Framing.Frame;
import dev.weir.api.source.Meta;
import dev.weir.api.source.Preamble;
import dev.weir.toolkit.request.Request;
import dev.weir.toolkit.request.RequestPayload;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;

/** Cuts the bodies of requests into payloads, as the pipeline's format would cut a file. */
record Bodies(HttpSourceSettings settings, String format, Framing framing) {
  private static final int INFLATE_BYTES = 64 << 10;

  static boolean isGzip(HttpFields headers) {
    return "gzip".equalsIgnoreCase(headers.get(HttpHeader.CONTENT_ENCODING));
  }

  static WeirException tooLarge(HttpSourceSettings settings) {
    return Errors.REQUEST_TOO_LARGE
        .because("the body is over " + settings.maxBodySize() + " bytes")
        .with(ErrorField.SETTING, "max_body_size");
  }

  /** A vague type passes, as does the form type that curl sends unless it is told otherwise. */
  boolean takes(HttpFields headers) {
    String type = typeOf(headers);
    return !type.startsWith("multipart/")
        && switch (format) {
          case "json" -> !isCsv(type) || framing instanceof JsonOrCsv;
          case "csv", "tsv" -> !type.contains("json");
          default -> true;
        };
  }

  String formats() {
    return framing instanceof JsonOrCsv ? "json or csv" : format + " alone, as its format says";
  }

  /** All payloads of a body, or a failure that refuses it whole. */
  List<RequestPayload> cut(byte[] sent, HttpFields headers, Request request) {
    Envelope envelope = new Envelope(Instant.now(), kept(headers));
    try {
      byte[] body = isGzip(headers) ? inflate(sent, request) : sent;
      InputStream in = new ByteArrayInputStream(body);
      if (framing instanceof JsonOrCsv either && isCsv(typeOf(headers))) {
        return frames(either.openCsv(in), envelope);
      }
      return frames(framing.open(in, 0), envelope);
    } catch (IOException e) {
      throw Errors.BODY_INVALID.causedBy(e).with(ErrorField.REASON, "it cannot be decompressed");
    }
  }

  private static String typeOf(HttpFields headers) {
    String type = headers.get(HttpHeader.CONTENT_TYPE);
    return type == null ? "" : type.toLowerCase(Locale.ROOT);
  }

  private static boolean isCsv(String type) {
    return type.contains("csv") || type.contains("tab-separated");
  }

  private List<RequestPayload> frames(Framing.Framer framer, Envelope envelope) throws IOException {
    List<RequestPayload> payloads = new ArrayList<>();
    for (Frame frame = next(framer); frame != null; frame = next(framer)) {
      if (payloads.size() == settings.maxRecords()) {
        throw Errors.REQUEST_TOO_LARGE
            .because("the body has over " + settings.maxRecords() + " records")
            .with(ErrorField.SETTING, "max_records");
      }
      payloads.add(new Part(frame, envelope));
    }
    return payloads;
  }

  /** What would stop the reading of a file, such as an unusable header, concerns one caller. */
  private static @Nullable Frame next(Framing.Framer framer) throws IOException {
    try {
      return framer.next();
    } catch (WeirException e) {
      throw Errors.BODY_INVALID.causedBy(e).with(ErrorField.REASON, e.field(ErrorField.REASON));
    }
  }

  private byte[] inflate(byte[] sent, Request request) throws IOException {
    OutputBuffer body = new OutputBuffer();
    byte[] chunk = new byte[INFLATE_BYTES];
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(sent))) {
      for (int length; (length = in.read(chunk)) >= 0; ) {
        if (body.size() + length > settings.maxBodySize()) {
          throw tooLarge(settings);
        }
        request.reserve(length);
        body.write(chunk, 0, length);
      }
    }
    return body.toByteArray();
  }

  private List<Meta.Header> kept(HttpFields headers) {
    List<Meta.Header> kept = new ArrayList<>();
    for (String name : settings.headers()) {
      for (HttpField field : headers.getFields(name)) {
        kept.add(new Meta.Header(name, field.getValue().getBytes(ISO_8859_1)));
      }
    }
    return List.copyOf(kept);
  }

  /** What the payloads of one request share. */
  private record Envelope(Instant received, List<Meta.Header> headers) {}

  private static final class Part extends RequestPayload {
    private final Frame frame;
    private final Envelope envelope;

    Part(Frame frame, Envelope envelope) {
      this.frame = frame;
      this.envelope = envelope;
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
      return envelope.received;
    }

    @Override
    public List<Header> headers() {
      return envelope.headers;
    }
  }
}
