package dev.weir.csv;

import static dev.weir.api.Settings.require;

import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import dev.weir.api.format.DatePattern;
import dev.weir.api.format.DecimalSeparator;
import dev.weir.api.format.Spellings;
import dev.weir.api.type.Type;
import dev.weir.toolkit.framing.LineFraming;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The settings of the formats {@code csv} and {@code tsv}, for reading and for writing. */
public record CsvSettings(
    @Setting("The types of columns, by name. The others are text, so a postcode keeps its zero.")
        @Default("{}")
        Map<String, Type> types,
    @Setting("The names of the columns, in order: for input without a header, or for output.")
        @Default("[]")
        List<String> columns,
    @Setting(
            "Whether there is a header. If unset, there is one unless `columns` is given; an "
                + "output file has one even then.")
        @Nullable Boolean header,
    @Setting("The header's line, counted from 1. With 0, the header is searched for.") @Default("0")
        int headerLine,
    @Setting("One ASCII character, or `tab`. If unset, it is detected from the header.")
        @Nullable String delimiter,
    @Setting(
            "Whether input cells may be in double quotes; with `false`, quotes are ordinary "
                + "text. If unset they may, but with `backslash_escapes` only between commas or "
                + "semicolons.")
        @Nullable Boolean quoting,
    @Setting("Whether the input is a text export of MySQL or PostgreSQL.") @Default("false")
        boolean backslashEscapes,
    @Setting("Whether spaces and tabs around an unquoted cell are dropped.") @Default("true")
        boolean trim,
    @Setting("Whether `Order ID` and `orderId` in a header become `order_id`.") @Default("false")
        boolean snakeCaseNames,
    @Setting("Whether a row of empty cells is a record of nulls, instead of being skipped.")
        @Default("false")
        boolean keepEmptyRows,
    @Setting("Further spellings of null in the input, such as `[NA, n/a]`.") @Default("[]")
        List<String> nullValues,
    @Setting(
            "`.` or `,`. If unset, input with semicolons may have either, and other input has"
                + " a point.")
        @Nullable String decimalSeparator,
    @Setting("The pattern of the input's dates, such as `dd/MM/yyyy`.") @Nullable String dateFormat,
    @Setting("The zone of timestamps that have no offset, such as `UTC` or `Europe/Berlin`.")
        @Nullable ZoneId timezone,
    @Setting("The encoding of input without a byte-order mark, such as `windows-1252`.")
        @Default("UTF-8")
        Charset encoding,
    @Setting("The most bytes in one row.") @Default("4MiB") int maxRecordSize,
    @Setting(
            "Whether output puts an apostrophe before text that a spreadsheet would run as a "
                + "formula.")
        @Default("true")
        boolean escapeFormulas,
    @Setting("Whether output files begin with a byte-order mark, by which Excel detects UTF-8.")
        @Default("false")
        boolean byteOrderMark) {

  public static final CsvSettings DEFAULT = builder().build();

  public CsvSettings {
    types = Collections.unmodifiableMap(new LinkedHashMap<>(types));
    columns = List.copyOf(columns);
    nullValues = List.copyOf(nullValues);
    delimiter = "tab".equals(delimiter) || "\\t".equals(delimiter) ? "\t" : delimiter;
    require(
        delimiter == null || (delimiter.length() == 1 && Delimiters.isAllowed(delimiter.charAt(0))),
        "delimiter",
        "must be tab, or one ASCII character that is no letter, digit, quote or line break");
    require(
        decimalSeparator == null || decimalSeparator.equals(".") || decimalSeparator.equals(","),
        "decimal_separator",
        "must be a point or a comma");
    LineFraming.requireLimit(maxRecordSize);
    require(headerLine >= 0, "header_line", "must not be negative");
    require(
        headerLine == 0 || !Boolean.FALSE.equals(header),
        "header_line",
        "needs a header, but header is false");
    require(
        columns.size() < CsvCursor.MAX_CELLS,
        "columns",
        "must be fewer than " + CsvCursor.MAX_CELLS);
    require(Set.copyOf(columns).size() == columns.size(), "columns", "must not have a name twice");
    require(
        types.values().stream().allMatch(CsvSchema::fitsOneCell),
        "types",
        "a cell cannot be a list, a map, a struct or any");
    if (!columns.isEmpty()) {
      HeaderNames.spelledAsTyped(columns, types.keySet());
    }
    if (dateFormat != null) {
      DatePattern.of(dateFormat, "date_format");
    }
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Whether input, or a message that is written, begins with a header. */
  boolean expectsHeader() {
    return header == null ? columns.isEmpty() || headerLine > 0 : header;
  }

  /** Database exports have no quotes by default, but MySQL exports with commas usually do. */
  boolean quotesWith(byte delimiter) {
    return quoting != null
        ? quoting
        : !backslashEscapes || delimiter == Delimiters.COMMA || delimiter == Delimiters.SEMICOLON;
  }

  /** Semicolons suggest a country that writes decimal commas, but do not prove it. */
  DecimalSeparator separatorWith(byte delimiter) {
    if (decimalSeparator != null) {
      return decimalSeparator.equals(".") ? DecimalSeparator.POINT : DecimalSeparator.COMMA;
    }
    return delimiter == Delimiters.SEMICOLON
        ? DecimalSeparator.EITHER
        : DecimalSeparator.LIKELY_POINT;
  }

  Spellings spellings(DecimalSeparator separator) {
    DatePattern pattern = dateFormat == null ? null : DatePattern.of(dateFormat, "date_format");
    return new Spellings(separator, pattern, timezone);
  }

  /** Builds these settings. */
  public static final class Builder extends CsvSettingsBuilder {
    private Builder() {}
  }
}
