package dev.weir.csv;

import dev.weir.api.ConnectorContext;
import dev.weir.api.format.Format;
import dev.weir.api.format.FormatReader;
import dev.weir.api.source.Framing;
import dev.weir.toolkit.framing.Encodings;
import dev.weir.toolkit.framing.InputWindow;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The CSV format with its settings.
 *
 * @param defaultDelimiter is used unless the settings name a delimiter, or one is detected
 */
record CsvFormat(CsvSettings settings, byte defaultDelimiter) implements Format {
  @Override
  public FormatReader<?> open(List<String> topics, ConnectorContext context) {
    return new CsvReader(this);
  }

  @Override
  public Framing framing() {
    // A source opens a file several times, first for its schema, and should warn only once.
    Set<Long> warnedOf = ConcurrentHashMap.newKeySet();

    return (in, resumeOffset) ->
        new CsvFramer(
            new InputWindow(Encodings.markedToUtf8(in, settings.encoding())),
            resumeOffset,
            this,
            warnedOf::add);
  }

  @Override
  public Framing.Frame restore(Framing.Frame stored, Map<String, String> decodingNotes) {
    return stored.line() == 0
        ? stored
        : Encodings.restored(stored, settings.encoding(), HeaderNotes.read(decodingNotes, this));
  }

  @Override
  public String name() {
    return Delimiters.formatName(defaultDelimiter);
  }
}
