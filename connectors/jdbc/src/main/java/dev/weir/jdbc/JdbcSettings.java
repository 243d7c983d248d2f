package dev.weir.jdbc;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
import dev.weir.api.sink.Batching;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a {@link JdbcSink}.
 *
 * @param url such as {@code jdbc:sqlite:orders.db}. It may hold a password, so it is never shown.
 * @param table the table's name, without quotes
 * @param createTable whether a missing table is made from the records. For open structs, columns
 *     are also added as new fields appear.
 * @param key the columns by which a row replaces an earlier one; empty to only insert
 * @param user the user's name, for a database that has users
 * @param password that user's password
 * @param ignoreUnknownFields whether a field that has no column is dropped, rather than an error
 * @param batching when a batch is written; each is one transaction
 */
public record JdbcSettings(
    Secret url,
    String table,
    boolean createTable,
    List<String> key,
    @Nullable String user,
    @Nullable Secret password,
    boolean ignoreUnknownFields,
    Batching batching) {

  public JdbcSettings {
    Dialect.of(url);
    Settings.require(!table.isBlank() && Sql.isName(table), "table", "must be a name");
    key = List.copyOf(key);
    Settings.require(
        key.stream().distinct().count() == key.size(), "key", "must name each column once");
  }

  /** The user and password, under the names that every driver knows. */
  Properties credentials() {
    Properties properties = new Properties();
    if (user != null) {
      properties.setProperty("user", user);
    }
    if (password != null) {
      properties.setProperty("password", password.reveal());
    }
    return properties;
  }

  public static Builder builder() {
    return new Builder();
  }

  /** The URL and the table have no default. */
  public static final class Builder {
    private @Nullable Secret url;
    private @Nullable String table;
    private boolean createTable;
    private List<String> key = List.of();
    private @Nullable String user;
    private @Nullable Secret password;
    private boolean ignoreUnknownFields;
    private Batching batching = Batching.DEFAULT;

    private Builder() {}

    public Builder url(String url) {
      this.url = Secret.of(url);
      return this;
    }

    public Builder table(String table) {
      this.table = table;
      return this;
    }

    public Builder createTable(boolean createTable) {
      this.createTable = createTable;
      return this;
    }

    public Builder key(String... columns) {
      return key(List.of(columns));
    }

    public Builder key(List<String> columns) {
      this.key = columns;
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

    public Builder ignoreUnknownFields(boolean ignoreUnknownFields) {
      this.ignoreUnknownFields = ignoreUnknownFields;
      return this;
    }

    public Builder batching(Batching batching) {
      this.batching = batching;
      return this;
    }

    public JdbcSettings build() {
      return new JdbcSettings(
          Settings.required(url, "url"),
          Settings.required(table, "table"),
          createTable,
          key,
          user,
          password,
          ignoreUnknownFields,
          batching);
    }
  }
}
