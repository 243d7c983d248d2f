package dev.weir.http;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.OutputBuffer;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Replica;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.sink.encoded.EncodedBlock;
import dev.weir.api.sink.encoded.EncodedTable;
import dev.weir.toolkit.net.HttpCaller;
import dev.weir.toolkit.net.HttpFailures;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.zip.GZIPOutputStream;

/** A webhook during one run. Each body is what a file of that one batch would hold. */
final class Webhook implements SinkConnection<EncodedBlock>, Replica<EncodedBlock> {
  private final HttpSinkSettings settings;
  private final String server;
  private final RowFormat.Layout layout;
  private final EncodedTable table;
  private final WebhookRequests requests;
  private final HttpCaller caller;

  Webhook(HttpSinkSettings settings, RowFormat format, SinkContext context) {
    this.settings = settings;
    this.server = WebhookRequests.server(settings.url());
    this.layout = format.openStream(context);
    this.table = new EncodedTable(layout);
    this.requests =
        new WebhookRequests(settings, WebhookRequests.contentTypeOf(format.fileExtension()));
    // A secret that no header can hold shows now, and not with the first batch.
    var _ = requests.post(new byte[0], "check");
    this.caller = new HttpCaller(settings.tls(), settings.connectTimeout());
  }

  @Override
  public Table<EncodedBlock> describe() {
    requireListener();
    return table;
  }

  @Override
  public List<List<Replica<EncodedBlock>>> shards() {
    return List.of(List.of(this));
  }

  @Override
  public int writesInFlight() {
    return settings.writesInFlight();
  }

  @Override
  public String name() {
    return server;
  }

  @Override
  public WriteResult write(EncodedBlock block, String token) {
    try {
      HttpResponse<byte[]> reply =
          caller.send(
              requests.post(bodyOf(block), token), WebhookReplies::keep, settings.requestTimeout());
      return WebhookReplies.interpret(reply, block.rowCount(), settings);
    } catch (WeirException e) {
      throw e.with(ErrorField.SERVER, server);
    }
  }

  @Override
  public void close() {
    caller.close();
  }

  private byte[] bodyOf(EncodedBlock block) {
    byte[] rows = layout.block(block.joined(layout.separator()), block.rowCount());
    byte[] opening = layout.opening();
    byte[] closing = layout.closing();
    if (opening.length + closing.length == 0 && !settings.gzip()) {
      return rows;
    }
    OutputBuffer body = new OutputBuffer();
    try (OutputStream out = settings.gzip() ? new GZIPOutputStream(body) : body) {
      out.write(opening);
      out.write(rows);
      out.write(closing);
    } catch (IOException e) {
      throw new UncheckedIOException("The body is in memory", e);
    }
    return body.toByteArray();
  }

  /** Any request could be taken for a delivery, so this connects and sends nothing. */
  private void requireListener() {
    InetSocketAddress next = nextHop();
    try (Socket socket = new Socket(Proxy.NO_PROXY)) {
      socket.connect(
          new InetSocketAddress(next.getHostString(), next.getPort()),
          Math.clamp(settings.connectTimeout().toMillis(), 1, Integer.MAX_VALUE));
    } catch (IOException e) {
      throw HttpFailures.of(e).with(ErrorField.SERVER, server);
    }
  }

  /** The server, or the proxy that the JVM's settings put in front of it. */
  private InetSocketAddress nextHop() {
    URI address = WebhookRequests.address(settings.url());
    ProxySelector proxies = ProxySelector.getDefault();
    Proxy proxy = proxies == null ? Proxy.NO_PROXY : proxies.select(address).getFirst();
    return proxy.type() == Proxy.Type.HTTP
        ? (InetSocketAddress) proxy.address()
        : InetSocketAddress.createUnresolved(
            address.getHost(), WebhookRequests.port(settings.url()));
  }
}
