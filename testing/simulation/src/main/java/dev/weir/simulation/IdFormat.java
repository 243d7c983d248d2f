package dev.weir.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.api.ConnectorContext;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.format.Format;
import dev.weir.api.format.FormatReader;
import dev.weir.api.format.InputSchema;
import dev.weir.api.format.Read;
import dev.weir.api.source.Change;
import dev.weir.api.source.Payload;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.engine.plan.Plan;
import dev.weir.simulation.GeneratedPipeline.Flaw;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A payload is its own id, with a {@code +} for each record after its first. Its schema comes from
 * a registry that is sometimes slow and sometimes down.
 */
record IdFormat(World world, GeneratedPipeline pipeline) implements Format {
  private static final FieldNames FIELDS = FieldNames.of(List.of("id", "amount"));

  /** One in four has several records. */
  static String randomPayload(World world, String id) {
    return world.oneIn(4) ? id + "+".repeat(world.random.nextInt(1, 3)) : id;
  }

  static String idOf(String payload) {
    return payload.replace("+", "");
  }

  static List<String> recordsOf(String payload) {
    String id = idOf(payload);
    return IntStream.rangeClosed(0, payload.length() - id.length())
        .mapToObj(index -> id + "." + index)
        .toList();
  }

  static Row rowOf(GeneratedPipeline pipeline, String id) {
    return Row.wrap(FIELDS, new Object[] {id, pipeline.isTooBig(id) ? 300L : id.length()});
  }

  static String idOf(Row row) {
    return (String) requireNonNull(row.get("id"));
  }

  @Override
  public FormatReader<?> open(List<String> topics, ConnectorContext context) {
    return new Reader();
  }

  @Override
  public String name() {
    return "id";
  }

  private final class Reader implements FormatReader<Reader> {
    private static final InputSchema<Reader> SCHEMA =
        new InputSchema<>(new Read.OfObject<Reader>(Type.ANY, Reader::read, _ -> {}), Map.of());

    private List<String> records = List.of();
    private int index;
    private @Nullable Change change;

    @Override
    public List<InputSchema<Reader>> expectedSchemas() {
      return List.of(SCHEMA);
    }

    @Override
    public @Nullable InputSchema<Reader> begin(Payload payload) {
      if (world.injects(Fault.REGISTRY_DOWN)) {
        throw Faults.outage();
      }
      String text = UTF_8.decode(requireNonNull(payload.value()).duplicate()).toString();
      requireReadable(idOf(text));
      records = recordsOf(text);
      index = 0;
      change = payload.change();
      return world.injects(Fault.SCHEMA_PENDING) ? null : SCHEMA;
    }

    @Override
    public Reader cursor() {
      return this;
    }

    @Override
    public void end() {}

    @Override
    public boolean nextRecord() {
      return ++index < records.size();
    }

    private Row read() {
      requireReadable(records.get(index));
      Row row = rowOf(pipeline, records.get(index));
      return change == null ? row : row.with("key", change.key().get("key"));
    }

    private void requireReadable(String id) {
      if (pipeline.fails(Flaw.UNREADABLE, Plan.DECODE_STAGE, id)) {
        throw Errors.DECODE_FAILED.because("generated").with(ErrorField.VALUE, Faults.SECRET);
      }
    }
  }
}
