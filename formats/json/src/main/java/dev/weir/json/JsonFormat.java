package dev.weir.json;

import dev.weir.api.ConnectorContext;
import dev.weir.api.format.Format;
import dev.weir.api.format.FormatReader;
import dev.weir.api.source.Framing;
import java.util.List;

/** JSON objects, which a stream holds one to a line, pretty-printed, or in an array. */
record JsonFormat(JsonSettings settings) implements Format {
  @Override
  public FormatReader<?> open(List<String> topics, ConnectorContext context) {
    return new JsonReader(settings);
  }

  @Override
  public Framing framing() {
    return (in, resumeOffset) -> new JsonFramer(in, resumeOffset, settings);
  }

  @Override
  public String name() {
    return "json";
  }
}
