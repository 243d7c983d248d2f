package dev.weir.testkit.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.ConnectorContext;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.format.Format;
import dev.weir.api.format.FormatReader;
import dev.weir.api.format.InputSchema;
import dev.weir.api.format.Read;
import dev.weir.api.source.Payload;
import dev.weir.api.type.Type;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Decodes the workload's words, with a registry that is sometimes slow and sometimes down. */
final class WordFormat implements Format {
  private static final InputSchema<String[]> SCHEMA =
      new InputSchema<>(
          new Read.Fields<>(
              List.of(
                  new Read.Member<>(
                      "fates", new Read.OfObject<String[]>(Type.TEXT, WordFormat::read, _ -> {})))),
          Map.of("schema", "word"));

  private final Predicate<Faults.Kind> strikes;

  WordFormat(Faults faults) {
    this(faults::strikes);
  }

  WordFormat(Predicate<Faults.Kind> strikes) {
    this.strikes = strikes;
  }

  @Override
  public FormatReader<?> open(List<String> topics, ConnectorContext context) {
    String[] cursor = new String[1];
    return new FormatReader<String[]>() {
      @Override
      public List<InputSchema<String[]>> expectedSchemas() {
        return List.of(SCHEMA);
      }

      @Override
      public InputSchema<String[]> begin(Payload payload) {
        if (strikes.test(Faults.Kind.REGISTRY_DOWN)) {
          throw Faults.outage();
        }
        cursor[0] = UTF_8.decode(payload.value().duplicate()).toString();
        return strikes.test(Faults.Kind.SCHEMA_PENDING) ? null : SCHEMA;
      }

      @Override
      public String[] cursor() {
        return cursor;
      }

      @Override
      public void end() {}
    };
  }

  @Override
  public String name() {
    return "word";
  }

  private static String read(String[] cursor) {
    if (cursor[0].equals(Workload.UNDECODABLE)) {
      throw Errors.DECODE_FAILED.because("not a word").with(ErrorField.VALUE, Workload.SECRET);
    }
    return cursor[0];
  }
}
