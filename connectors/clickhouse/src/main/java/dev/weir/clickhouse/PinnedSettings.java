package dev.weir.clickhouse;

import static java.util.stream.Collectors.joining;

import dev.weir.api.Settings;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The server settings that correct delivery depends on. They override the user's profile. */
final class PinnedSettings {
  /**
   * Off by default, so that a column that is no longer nullable rejects nulls. An insert with
   * absent values turns it on.
   */
  static final String NULL_AS_DEFAULT = "input_format_null_as_default";

  /**
   * Without this, a table that two views fill drops the second view's rows as duplicates. It exists
   * from version 24.2, and is always on from 24.7.
   */
  static final String TOKEN_FOR_EACH_VIEW =
      "update_insert_deduplication_token_in_dependent_materialized_views";

  private static final Map<String, String> PINNED =
      Map.ofEntries(
          // An acknowledgement means that this block, and every view's share of it, is stored.
          Map.entry("async_insert", "0"),
          // A table's own async_insert overrides that, except for an insert larger than this.
          Map.entry("async_insert_max_data_size", "1"),
          Map.entry("wait_for_async_insert", "1"),
          Map.entry(
              "throw_if_deduplication_in_dependent_materialized_views_enabled_with_async_insert",
              "0"),
          Map.entry("insert_distributed_sync", "1"),
          Map.entry("distributed_foreground_insert", "1"),
          Map.entry("skip_unavailable_shards", "0"),
          Map.entry("materialized_views_ignore_errors", "0"),
          Map.entry("timeout_overflow_mode", "throw"),
          Map.entry("send_progress_in_http_headers", "0"),
          // A block that is sent again is stored once.
          Map.entry("insert_deduplicate", "1"),
          Map.entry("deduplicate_insert", "enable"),
          Map.entry("deduplicate_blocks_in_dependent_materialized_views", "1"),
          Map.entry(TOKEN_FOR_EACH_VIEW, "1"),
          // The server keeps the block whole, so that a refusal leaves nothing behind.
          Map.entry("max_insert_block_size", String.valueOf(Integer.MAX_VALUE)),
          Map.entry("max_insert_block_size_bytes", "0"),
          Map.entry("use_strict_insert_block_limits", "0"),
          // Values are neither cast nor skipped, and absent ones get their defaults.
          Map.entry("input_format_native_allow_types_conversion", "0"),
          Map.entry("input_format_native_decode_types_in_binary_format", "0"),
          Map.entry("input_format_skip_unknown_fields", "0"),
          Map.entry(NULL_AS_DEFAULT, "0"),
          Map.entry("input_format_defaults_for_omitted_fields", "1"),
          Map.entry("input_format_allow_errors_num", "0"),
          Map.entry("input_format_allow_errors_ratio", "0"),
          // Values in a JSON column keep their kind, and none of its paths is dropped.
          Map.entry("date_time_input_format", "best_effort"),
          Map.entry("input_format_json_read_bools_as_numbers", "0"),
          Map.entry("input_format_json_read_bools_as_strings", "0"),
          Map.entry("input_format_try_infer_dates", "0"),
          Map.entry("input_format_try_infer_datetimes", "0"),
          Map.entry("type_json_skip_duplicated_paths", "0"),
          Map.entry("type_json_skip_invalid_typed_paths", "0"),
          // DESCRIBE lists the real columns, with their types on one line.
          Map.entry("describe_compact_output", "0"),
          Map.entry("describe_include_subcolumns", "0"),
          Map.entry("describe_include_virtual_columns", "0"),
          Map.entry("print_pretty_type_names", "0"));

  /** Parameters of the HTTP interface, and other names for pinned settings. */
  private static final Set<String> RESERVED =
      Set.of(
          "query",
          "query_id",
          "database",
          "user",
          "password",
          "compress",
          "decompress",
          "default_format",
          "session_id",
          "profile",
          "wait_end_of_query",
          "insert_deduplication_token",
          "max_insert_block_size_rows");

  private static final Pattern NAME = Pattern.compile("[a-zA-Z][a-zA-Z0-9_]*");

  private PinnedSettings() {}

  static void checkExtra(String name, String value) {
    Settings.require(NAME.matcher(name).matches(), "settings", "has a key that names no setting");
    Settings.require(
        PINNED.getOrDefault(name, value).equals(value) && !RESERVED.contains(name),
        "settings." + name,
        "is set by the sink, whose promises rest on it");
  }

  /** A query for the pinned settings that a server knows. It would reject the others. */
  static String supportQuery() {
    return PINNED.keySet().stream()
        .map(SqlQuoting::literal)
        .collect(joining(",", "SELECT name FROM system.settings WHERE name IN (", ")"));
  }

  static Map<String, String> supportedBy(Collection<String> supported) {
    Map<String, String> pinned = new TreeMap<>(PINNED);
    pinned.keySet().retainAll(supported);
    return pinned;
  }
}
