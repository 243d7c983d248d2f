package dev.weir.toolkit.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.format.RowFormat;
import dev.weir.api.source.Meta;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Recognises the headers that describe a message's encoding, as Confluent, Apicurio, Cloudera,
 * Spring and CloudEvents name them. On a re-encoded copy they would mislead its consumers.
 */
public final class EncodingHeaders {
  private static final Pattern OF_KEY =
      names("__key_schema_id|apicurio\\.key\\..*|key\\.schema\\.version\\.id");
  private static final Pattern OF_VALUE =
      names(
          "__value_schema_id|apicurio\\.value\\..*|value\\.schema\\.version\\.id|ce_dataschema"
              + "|content[-_]?(encoding|length|md5)");
  private static final Pattern MEDIA_TYPE = names("(ce_data)?content[-_]?type");

  private EncodingHeaders() {}

  public static boolean describesKey(Meta.Header header) {
    return OF_KEY.matcher(header.name()).matches();
  }

  /** Whether the header may be wrong once the value has been written in {@code format}. */
  public static boolean describesOldValue(Meta.Header header, RowFormat format) {
    if (!MEDIA_TYPE.matcher(header.name()).matches()) {
      return OF_VALUE.matcher(header.name()).matches();
    }
    String wordInMediaType =
        switch (format.fileExtension()) {
          case "jsonl" -> "json";
          case "txt" -> "text/plain";
          case String extension -> extension;
        };
    return header.value() == null
        || !new String(header.value(), UTF_8).toLowerCase(Locale.ROOT).contains(wordInMediaType);
  }

  private static Pattern names(String alternatives) {
    return Pattern.compile(alternatives, Pattern.CASE_INSENSITIVE);
  }
}
