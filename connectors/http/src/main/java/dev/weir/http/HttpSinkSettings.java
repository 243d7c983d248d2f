package dev.weir.http;

import static dev.weir.api.Settings.require;
import static dev.weir.api.Settings.required;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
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
    @Setting("The http or https address to post to. Only its host and port are ever shown.")
        Secret url,
    @Setting("Sent as Authorization: Bearer.") @Nullable Secret token,
    @Setting("For basic authentication.") @Nullable String user,
    @Setting("The user's password.") @Nullable Secret password,
    @Setting("Further headers of every request.") Map<String, Secret> headers,
    @Setting("Which servers to trust over HTTPS, and the client's certificate.") ClientTls tls,
    @Setting("How a batch becomes a body. By default it is JSON Lines.") @Nullable RowFormat format,
    @Setting("Whether bodies are compressed with gzip.") boolean gzip,
    @Setting("The statuses by which the server says that a row is bad, and it has stored none.")
        List<Integer> rejectStatuses,
    @Setting("How many requests may be under way. With 1, batches arrive in order.")
        int writesInFlight,
    @Setting("How long connecting may take.") Duration connectTimeout,
    @Setting("How long a whole request may take.") Duration requestTimeout,
    @Setting("When a batch is sent.") Batching batch) {

  /** These say that the credentials, the address or the time is wrong, whatever the rows. */
  private static final List<Integer> NEVER_A_ROW = List.of(401, 403, 404, 405, 407, 408, 429);

  public HttpSinkSettings {
    require(
        tls.equals(ClientTls.DEFAULT) || WebhookRequests.isSecure(url),
        "tls",
        "needs an https url");
    var _ = WebhookRequests.address(url);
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
  public static final class Builder {
    private @Nullable Secret url;
    private @Nullable Secret token;
    private @Nullable String user;
    private @Nullable Secret password;
    private Map<String, Secret> headers = Map.of();
    private ClientTls tls = ClientTls.DEFAULT;
    private @Nullable RowFormat format;
    private boolean gzip;
    private List<Integer> rejectStatuses = List.of(400, 422);
    private int writesInFlight = 1;
    private Duration connectTimeout = Duration.ofSeconds(10);
    private Duration requestTimeout = Duration.ofSeconds(60);
    private Batching batch = new Batching(1_000, 4 << 20, Duration.ofMillis(200));

    private Builder() {}

    public Builder url(String address) {
      return url(Secret.of(address));
    }

    public Builder url(Secret value) {
      url = value;
      return this;
    }

    public Builder token(Secret value) {
      token = value;
      return this;
    }

    public Builder user(String value) {
      user = value;
      return this;
    }

    public Builder password(Secret value) {
      password = value;
      return this;
    }

    public Builder headers(Map<String, Secret> value) {
      headers = value;
      return this;
    }

    public Builder tls(ClientTls value) {
      tls = value;
      return this;
    }

    public Builder format(RowFormat value) {
      format = value;
      return this;
    }

    public Builder gzip(boolean value) {
      gzip = value;
      return this;
    }

    public Builder rejectStatuses(List<Integer> value) {
      rejectStatuses = value;
      return this;
    }

    public Builder writesInFlight(int value) {
      writesInFlight = value;
      return this;
    }

    public Builder connectTimeout(Duration value) {
      connectTimeout = value;
      return this;
    }

    public Builder requestTimeout(Duration value) {
      requestTimeout = value;
      return this;
    }

    public Builder batch(Batching value) {
      batch = value;
      return this;
    }

    public HttpSinkSettings build() {
      return new HttpSinkSettings(
          required(url, "url"),
          token,
          user,
          password,
          headers,
          tls,
          format,
          gzip,
          rejectStatuses,
          writesInFlight,
          connectTimeout,
          requestTimeout,
          batch);
    }
  }
}
