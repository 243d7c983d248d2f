package dev.weir.engine;

import static java.util.Objects.requireNonNull;

import dev.weir.api.ConnectorContext;
import dev.weir.api.format.Format;
import dev.weir.api.format.FormatReader;
import dev.weir.api.format.InputSchema;
import dev.weir.api.format.Read;
import dev.weir.api.source.Payload;
import dev.weir.api.type.Type;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

/** Decodes each payload as a row with one field, {@code text}. */
final class TextFormat implements Format {
  private static final InputSchema<String> SCHEMA =
      new InputSchema<>(
          new Read.Fields<>(
              List.of(
                  new Read.Member<>(
                      "text", new Read.OfObject<String>(Type.TEXT, text -> text, _ -> {})))),
          Map.of());

  @Override
  public String name() {
    return "text";
  }

  @Override
  public FormatReader<?> open(List<String> topics, ConnectorContext context) {
    return new FormatReader<String>() {
      private String text = "";

      @Override
      public InputSchema<String> begin(Payload payload) {
        text =
            StandardCharsets.UTF_8.decode(requireNonNull(payload.value()).duplicate()).toString();
        return SCHEMA;
      }

      @Override
      public String cursor() {
        return text;
      }
    };
  }
}
