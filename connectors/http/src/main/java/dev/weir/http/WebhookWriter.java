package dev.weir.http;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.OutputBuffer;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.sink.encoded.ByteSink;
import dev.weir.api.sink.encoded.EncodedBlock;
import dev.weir.toolkit.net.BlockingHttpClient;
import dev.weir.toolkit.net.HttpCall;
import dev.weir.toolkit.net.HttpReply;
import java.io.IOException;
import java.io.OutputStream;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;

/** Posts the batches of one run. Each body is what a file of that one batch would hold. */
final class WebhookWriter implements ByteSink.Writer {
  static final String KEY = "Idempotency-Key";

  private static final Pattern FIELD_IN_BRACES = Pattern.compile("\\{\\{[^{}\"]+}}");

  /** A 207 may list every row of a batch. */
  private static final int MAX_REPLY_BYTES = 64 << 20;

  private final HttpSinkSettings settings;
  private final String server;
  private final String contentType;
  private final BlockingHttpClient client;

  WebhookWriter(HttpSinkSettings settings, RowFormat format) {
    this.settings = settings;
    this.server = settings.server().toString();
    this.contentType = contentTypeOf(format.fileExtension());
    // Reports a secret that no header can hold now, and not with the first batch.
    var _ = post(new byte[0], "check");
    this.client =
        new BlockingHttpClient(settings.tls(), settings.connectTimeout(), MAX_REPLY_BYTES);
  }

  @Override
  public WriteResult write(EncodedBlock block, String token) throws IOException {
    try {
      HttpCall call = post(settings.gzip() ? gzip(block.toFile()) : block.toFile(), token);
      HttpReply reply = client.send(call, settings.requestTimeout());
      return WebhookReplies.interpret(call, reply, block.rowCount(), settings);
    } catch (WeirException e) {
      throw e.with(ErrorField.SERVER, server);
    }
  }

  /** The server could take any request for a delivery, so this connects and sends nothing. */
  @Override
  public void check() {
    try {
      client.checkReachable(settings.address());
    } catch (WeirException e) {
      throw e.with(ErrorField.SERVER, server);
    }
  }

  @Override
  public String name() {
    return server;
  }

  @Override
  public int writesInFlight() {
    return settings.writesInFlight();
  }

  @Override
  public void close() {
    client.close();
  }

  private static byte[] gzip(byte[] plain) throws IOException {
    OutputBuffer compressed = new OutputBuffer();
    try (OutputStream out = new GZIPOutputStream(compressed)) {
      out.write(plain);
    }
    return compressed.toByteArray();
  }

  /** Reads the secrets again for each request. */
  private HttpCall post(byte[] body, String token) {
    HttpCall call =
        HttpCall.post(settings.address())
            .basicAuth(settings.user(), settings.password())
            .header(KEY, token)
            .body(contentType, body);
    if (settings.gzip()) {
      call.header("Content-Encoding", "gzip");
    }
    if (settings.token() != null) {
      set(call, "Authorization", "Bearer " + settings.token().reveal().strip(), "token");
    }
    settings.headers().forEach((name, value) -> set(call, name, literal(value), "headers"));
    return call;
  }

  /** Only a field in double braces counts as a template, since a header may hold JSON or a %. */
  private static String literal(Secret header) {
    String value = header.reveal();
    if (FIELD_IN_BRACES.matcher(value).find()) {
      Settings.requireLiteral(
          value, "headers", "A request holds many records. Leave the field in the body.");
    }
    return value;
  }

  private static void set(HttpCall call, String name, String value, String setting) {
    try {
      call.header(name, value);
    } catch (WeirException e) {
      throw e.with(ErrorField.SETTING, setting);
    }
  }

  private static String contentTypeOf(String fileExtension) {
    return switch (fileExtension) {
      case "jsonl" -> "application/x-ndjson";
      case "json" -> "application/json";
      case "csv" -> "text/csv";
      case "tsv" -> "text/tab-separated-values";
      case "txt" -> "text/plain";
      default -> "application/octet-stream";
    };
  }
}
