package dev.weir.http;

import static dev.weir.api.Settings.require;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import dev.weir.api.format.RowFormat;
import dev.weir.api.net.ClientTls;
import dev.weir.api.sink.Batching;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where an {@link HttpSink} posts, and how. The address is secret, as a webhook's often is. */
public record HttpSinkSettings(
    @Setting("The `http` or `https` address to post to. Only its host and port are ever shown.")
        Secret url,
    @Setting("Sent as `Authorization: Bearer`.") @Nullable Secret token,
    @Setting("The user, for basic authentication.") @Nullable String user,
    @Setting("The user's password.") @Nullable Secret password,
    @Setting("Further headers of every request. They can replace `Content-Type`.") @Default("{}")
        Map<String, Secret> headers,
    @Setting("Which servers to trust over HTTPS, and the client's certificate.") @Default("{}")
        ClientTls tls,
    @Setting("How a batch becomes a body. Without it, as JSON Lines.") @Nullable RowFormat format,
    @Setting("Whether bodies are compressed with gzip.") @Default("false") boolean gzip,
    @Setting("The statuses by which the server says that a row is bad, and it has stored none.")
        @Default("[400, 422]")
        List<Integer> rejectStatuses,
    @Setting("How many requests may be under way. With 1, batches arrive in order.") @Default("1")
        int writesInFlight,
    @Setting("How long connecting may take.") @Default("10s") Duration connectTimeout,
    @Setting("How long a whole request may take, with its reply.") @Default("60s")
        Duration requestTimeout,
    @Setting("When a batch is sent.") @Default("{max_rows: 1000, max_bytes: 4MiB, linger: 200ms}")
        Batching batch) {

  /** These say that the credentials, the address or the time is wrong, whatever the rows. */
  private static final List<Integer> NEVER_A_ROW = List.of(401, 403, 404, 405, 407, 408, 429);

  public HttpSinkSettings {
    require(
        tls.equals(ClientTls.DEFAULT) || WebhookRequests.isSecure(url),
        "tls",
        "needs an https url");
    var _ = WebhookRequests.parse(url);
    require(token == null || user == null, "user", "cannot be set together with token");
    require(password == null || user != null, "password", "needs a user");
    require(user == null || !user.contains(":"), "user", "must not hold a colon");
    headers = Map.copyOf(headers);
    for (String name : headers.keySet()) {
      WebhookRequests.checkHeaderName(name, token != null || user != null);
    }
    rejectStatuses = List.copyOf(rejectStatuses);
    require(
        rejectStatuses.stream().allMatch(each -> each / 100 == 4 && !NEVER_A_ROW.contains(each)),
        "reject_statuses",
        "must be from 400 to 499, and none of " + NEVER_A_ROW);
    require(
        writesInFlight > 0 && writesInFlight <= 256, "writes_in_flight", "must be from 1 to 256");
    Settings.requirePositive(connectTimeout, "connect_timeout");
    Settings.requirePositive(requestTimeout, "request_timeout");
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Needs an address. */
  public static final class Builder extends HttpSinkSettingsBuilder {
    private Builder() {}
  }
}
