package dev.weir.text;

import dev.weir.api.ConnectorContext;
import dev.weir.api.config.Connector;
import dev.weir.api.format.Format;
import dev.weir.api.format.FormatReader;
import dev.weir.api.source.Framing;
import dev.weir.toolkit.framing.Encodings;
import dev.weir.toolkit.framing.LineFraming;
import java.util.List;
import java.util.Map;

/** Text, which a stream holds one record to a line. */
record PlainTextFormat(TextSettings settings) implements Format {
  @Connector(
      value = "text",
      fileExtensions = {"txt", "log"})
  PlainTextFormat {}

  @Override
  public FormatReader<?> open(List<String> topics, ConnectorContext context) {
    return new TextReader(settings);
  }

  @Override
  public Framing framing() {
    Framing lines = new LineFraming(settings.maxRecordSize(), settings.skipBlankLines());
    return (in, resumeOffset) ->
        lines.open(Encodings.markedToUtf8(in, settings.encoding()), resumeOffset);
  }

  @Override
  public Framing.Frame restore(Framing.Frame stored, Map<String, String> decodingNotes) {
    return stored.line() == 0 ? stored : Encodings.restored(stored, settings.encoding(), null);
  }

  @Override
  public String name() {
    return "text";
  }
}
