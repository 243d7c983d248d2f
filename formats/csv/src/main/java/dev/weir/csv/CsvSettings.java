package dev.weir.csv;

import static dev.weir.api.Settings.require;
import static java.nio.charset.StandardCharsets.UTF_8;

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
    @Setting("The types of columns, by name. The other columns are text.") Map<String, Type> types,
    @Setting("The names of the columns, in order: for input without a header, or for" + " output.")
        List<String> columns,
    @Setting(
            "Whether there is a header. By default there is, unless columns is given; a"
                + " file that is written has one even then.")
        @Nullable Boolean header,
    @Setting("The line on which the header stands, counted from 1. With 0 it is looked for.")
        int headerLine,
    @Setting("The character between cells, or tab. By default it is told from the header.")
        @Nullable String delimiter,
    @Setting(
            "Whether a cell of the input may be in double quotes. If not, they are"
                + " ordinary text. By default it may, but with backslash_escapes only between"
                + " commas or semicolons.")
        @Nullable Boolean quoting,
    @Setting(
            "Whether the input is a text export of MySQL or PostgreSQL, where a backslash escapes"
                + " the next character and null is a backslash and N.")
        boolean backslashEscapes,
    @Setting("Whether spaces and tabs around an unquoted cell are dropped.") boolean trim,
    @Setting("Whether a header's names are respelled: Order ID and orderId become order_id.")
        boolean snakeCaseNames,
    @Setting(
            "Whether a row of empty cells is a record of nulls, instead of being passed" + " over.")
        boolean keepEmptyRows,
    @Setting("What stands for null in the input, besides an empty cell: NA, for example.")
        List<String> nullValues,
    @Setting(
            "The decimal separator of the input: a point or a comma. If unset, it is either in"
                + " input with semicolons and otherwise a point, and a number such as 1,234 that may"
                + " mean two things is an error.")
        @Nullable String decimalSeparator,
    @Setting("How the input spells dates, as a pattern such as dd/MM/yyyy.")
        @Nullable String dateFormat,
    @Setting("The zone of timestamps that have no offset, such as UTC or Europe/Berlin.")
        @Nullable ZoneId timezone,
    @Setting("The encoding of input that has no byte-order mark. Output is always UTF-8.")
        Charset encoding,
    @Setting(value = "The most bytes in one row.", size = true) int maxRecordSize,
    @Setting(
            "Whether output puts an apostrophe before text that a spreadsheet would run"
                + " as a formula.")
        boolean escapeFormulas,
    @Setting("Whether output files begin with a byte-order mark, by which Excel knows" + " UTF-8.")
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

  /** The databases quote nothing by default, and MySQL is asked to when it is asked for commas. */
  boolean quotesWith(byte delimiter) {
    return quoting != null
        ? quoting
        : !backslashEscapes || delimiter == Delimiters.COMMA || delimiter == Delimiters.SEMICOLON;
  }

  /** Semicolons are the delimiter of countries that write decimal commas, but not only of those. */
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

  /** Starts with the defaults. */
  public static final class Builder {
    private Map<String, Type> types = Map.of();
    private List<String> columns = List.of();
    private @Nullable Boolean header;
    private int headerLine;
    private @Nullable String delimiter;
    private @Nullable Boolean quoting;
    private boolean backslashEscapes;
    private boolean trim = true;
    private boolean snakeCaseNames;
    private boolean keepEmptyRows;
    private List<String> nullValues = List.of();
    private @Nullable String decimalSeparator;
    private @Nullable String dateFormat;
    private @Nullable ZoneId timezone;
    private Charset encoding = UTF_8;
    private int maxRecordSize = LineFraming.USUAL_LIMIT;
    private boolean escapeFormulas = true;
    private boolean byteOrderMark;

    private Builder() {}

    public Builder types(Map<String, Type> types) {
      this.types = types;
      return this;
    }

    public Builder columns(List<String> columns) {
      this.columns = columns;
      return this;
    }

    public Builder header(@Nullable Boolean header) {
      this.header = header;
      return this;
    }

    public Builder headerLine(int headerLine) {
      this.headerLine = headerLine;
      return this;
    }

    public Builder delimiter(@Nullable String delimiter) {
      this.delimiter = delimiter;
      return this;
    }

    public Builder quoting(boolean quoting) {
      this.quoting = quoting;
      return this;
    }

    public Builder backslashEscapes(boolean backslashEscapes) {
      this.backslashEscapes = backslashEscapes;
      return this;
    }

    public Builder trim(boolean trim) {
      this.trim = trim;
      return this;
    }

    public Builder snakeCaseNames(boolean snakeCaseNames) {
      this.snakeCaseNames = snakeCaseNames;
      return this;
    }

    public Builder keepEmptyRows(boolean keepEmptyRows) {
      this.keepEmptyRows = keepEmptyRows;
      return this;
    }

    public Builder nullValues(List<String> nullValues) {
      this.nullValues = nullValues;
      return this;
    }

    public Builder decimalSeparator(@Nullable String decimalSeparator) {
      this.decimalSeparator = decimalSeparator;
      return this;
    }

    public Builder dateFormat(@Nullable String dateFormat) {
      this.dateFormat = dateFormat;
      return this;
    }

    public Builder timezone(@Nullable ZoneId timezone) {
      this.timezone = timezone;
      return this;
    }

    public Builder encoding(Charset encoding) {
      this.encoding = encoding;
      return this;
    }

    public Builder maxRecordSize(int maxRecordSize) {
      this.maxRecordSize = maxRecordSize;
      return this;
    }

    public Builder escapeFormulas(boolean escapeFormulas) {
      this.escapeFormulas = escapeFormulas;
      return this;
    }

    public Builder byteOrderMark(boolean byteOrderMark) {
      this.byteOrderMark = byteOrderMark;
      return this;
    }

    public CsvSettings build() {
      return new CsvSettings(
          types,
          columns,
          header,
          headerLine,
          delimiter,
          quoting,
          backslashEscapes,
          trim,
          snakeCaseNames,
          keepEmptyRows,
          nullValues,
          decimalSeparator,
          dateFormat,
          timezone,
          encoding,
          maxRecordSize,
          escapeFormulas,
          byteOrderMark);
    }
  }
}
