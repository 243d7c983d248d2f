package dev.weir.json;

import dev.weir.api.ConnectorContext;
import dev.weir.api.config.Connector;
import dev.weir.api.format.Format;
import dev.weir.api.format.FormatReader;
import dev.weir.api.source.Framing;
import dev.weir.toolkit.framing.Encodings;
import java.util.List;
import java.util.Map;

/** JSON objects, which a stream holds one to a line, pretty-printed, or in an array. */
record JsonFormat(JsonSettings settings) implements Format {
  @Connector(
      value = "json",
      fileExtensions = {"jsonl", "ndjson", "json"})
  JsonFormat {}

  @Override
  public FormatReader<?> open(List<String> topics, ConnectorContext context) {
    return new JsonReader(settings);
  }

  @Override
  public Framing framing() {
    return (in, resumeOffset) -> new JsonFramer(in, resumeOffset, settings);
  }

  @Override
  public Framing.Frame restore(Framing.Frame stored, Map<String, String> decodingNotes) {
    return stored.line() == 0
        ? stored
        : Encodings.restored(stored, settings.encoding(), JsonFramer.FRAMED);
  }

  @Override
  public boolean isSchemaless() {
    return true;
  }

  @Override
  public String name() {
    return "json";
  }
}
