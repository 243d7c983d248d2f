package dev.weir.http;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.OutputBuffer;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.ByteSink;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.sink.encoded.EncodedBlock;
import dev.weir.toolkit.net.BlockingHttpClient;
import dev.weir.toolkit.net.HttpCall;
import dev.weir.toolkit.net.HttpReply;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;

/** Posts the batches of one run. Each body is what a file of that one batch would hold. */
final class WebhookWriter implements ByteSink.Writer {
  /** A 207 may list every row of a batch. */
  private static final int MAX_REPLY_BYTES = 64 << 20;

  private final HttpSinkSettings settings;
  private final String server;
  private final WebhookRequests requests;
  private final BlockingHttpClient client;

  WebhookWriter(HttpSinkSettings settings, RowFormat format) {
    this.settings = settings;
    this.server = WebhookRequests.serverOf(settings.url()).toString();
    this.requests =
        new WebhookRequests(settings, WebhookRequests.contentTypeOf(format.fileExtension()));
    // Reports a secret that no header can hold now, and not with the first batch.
    var _ = requests.post(new byte[0], "check");
    this.client =
        new BlockingHttpClient(settings.tls(), settings.connectTimeout(), MAX_REPLY_BYTES);
  }

  @Override
  public WriteResult write(EncodedBlock block, String token) throws IOException {
    try {
      HttpCall call = requests.post(settings.gzip() ? gzip(block.toFile()) : block.toFile(), token);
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
      client.checkReachable(WebhookRequests.parse(settings.url()));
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
}
