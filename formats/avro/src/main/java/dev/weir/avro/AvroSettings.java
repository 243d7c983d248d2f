package dev.weir.avro;

import static dev.weir.api.Settings.require;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
import dev.weir.api.config.Setting;
import dev.weir.api.net.ClientTls;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The settings of the Avro format. With neither a registry nor a schema, input is containers. */
public record AvroSettings(
    @Setting("The root of a Confluent-compatible registry's API. It may hold user:password@.")
        @Nullable String registry,
    @Setting("The user for the registry's basic authentication.") @Nullable String user,
    @Setting("That user's password, read anew for each request.") @Nullable Secret password,
    @Setting("Which registries to trust over HTTPS, and the client's certificate.") ClientTls tls,
    @Setting(
            "The writer's schema as JSON: of messages that are bare values, or of what is written.")
        @Nullable String schema,
    @Setting("A schema, as JSON, that every writer's schema is resolved to.")
        @Nullable String readerSchema,
    @Setting("How long to wait for the registry to connect, and to answer.") Duration timeout,
    @Setting(value = "The most memory that one record may take once it is decoded.", size = true)
        long maxRecordMemory,
    @Setting("Dotted paths of fields whose strings hardly repeat, and so are not cached.")
        Set<String> uncachedFields) {

  public AvroSettings {
    if (registry != null) {
      require(schema == null, "schema", "cannot be set together with registry");
      RegistryUrl url = RegistryUrl.parse(registry);
      registry = url.root();
      if (url.user() != null) {
        require(user == null && password == null, "user", "is already given in the registry's URL");
        user = url.user();
        password = url.password();
      }
    } else {
      require(user == null, "user", "needs a registry");
    }
    require(
        tls.equals(ClientTls.DEFAULT) || (registry != null && registry.matches("(?i)https:.*")),
        "tls",
        "needs a registry whose URL starts with https");
    require(maxRecordMemory > 0, "max_record_memory", "must be more than zero");
    if (schema != null) {
      Schemas.parseSetting(schema, "schema");
    }
    require(user != null || password == null, "password", "needs a user");
    require(user == null || !user.contains(":"), "user", "cannot contain a colon");
    if (readerSchema != null) {
      Schemas.parseSetting(readerSchema, "reader_schema");
    }
    Settings.requirePositive(timeout, "timeout");
    uncachedFields = Set.copyOf(uncachedFields);
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Collects the settings. The timeout is 10 seconds unless it is set. */
  public static final class Builder {
    private @Nullable String registry;
    private @Nullable String user;
    private @Nullable Secret password;
    private ClientTls tls = ClientTls.DEFAULT;
    private @Nullable String schema;
    private @Nullable String readerSchema;
    private Duration timeout = Duration.ofSeconds(10);
    private long maxRecordMemory = 64 << 20;
    private Set<String> uncachedFields = Set.of();

    private Builder() {}

    public Builder registry(String url) {
      this.registry = url;
      return this;
    }

    public Builder user(String user) {
      this.user = user;
      return this;
    }

    public Builder password(Secret password) {
      this.password = password;
      return this;
    }

    public Builder tls(ClientTls tls) {
      this.tls = tls;
      return this;
    }

    public Builder schema(String json) {
      this.schema = json;
      return this;
    }

    public Builder readerSchema(String json) {
      this.readerSchema = json;
      return this;
    }

    public Builder timeout(Duration timeout) {
      this.timeout = timeout;
      return this;
    }

    public Builder maxRecordMemory(long bytes) {
      this.maxRecordMemory = bytes;
      return this;
    }

    public Builder uncachedFields(Set<String> paths) {
      this.uncachedFields = paths;
      return this;
    }

    public AvroSettings build() {
      return new AvroSettings(
          registry,
          user,
          password,
          tls,
          schema,
          readerSchema,
          timeout,
          maxRecordMemory,
          uncachedFields);
    }
  }
}
