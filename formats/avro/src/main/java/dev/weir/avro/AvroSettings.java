package dev.weir.avro;

import static dev.weir.api.Settings.require;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How Avro is decoded. Exactly one of {@code registry} and {@code schema} is set.
 *
 * @param registry the root of a Confluent-compatible registry's API. Credentials in it are moved to
 *     {@code user} and {@code password}.
 * @param user for the registry's basic authentication
 * @param password that user's password, read anew for each request
 * @param schema the writer's schema as JSON, for payloads that are bare values
 * @param readerSchema a schema, as JSON, that every writer's schema is resolved to. Without one, a
 *     payload keeps all its fields, and gains the defaults of the topic's latest schema.
 * @param timeout how long to wait for the registry to connect, and to answer
 * @param uncachedFields dotted paths of fields whose strings hardly repeat, and so are not cached
 */
public record AvroSettings(
    @Nullable String registry,
    @Nullable String user,
    @Nullable Secret password,
    @Nullable String schema,
    @Nullable String readerSchema,
    Duration timeout,
    Set<String> uncachedFields) {

  public AvroSettings {
    if (schema == null) {
      RegistryUrl url = RegistryUrl.parse(Settings.required(registry, "registry"));
      registry = url.root();
      if (url.user() != null) {
        require(user == null && password == null, "user", "is already given in the registry's URL");
        user = url.user();
        password = url.password();
      }
    } else {
      require(registry == null, "schema", "cannot be set together with registry");
      require(user == null, "user", "needs a registry");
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
    private @Nullable String schema;
    private @Nullable String readerSchema;
    private Duration timeout = Duration.ofSeconds(10);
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

    public Builder uncachedFields(Set<String> paths) {
      this.uncachedFields = paths;
      return this;
    }

    public AvroSettings build() {
      return new AvroSettings(
          registry, user, password, schema, readerSchema, timeout, uncachedFields);
    }
  }
}
