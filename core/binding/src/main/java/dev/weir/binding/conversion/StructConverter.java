package dev.weir.binding.conversion;

import static dev.weir.api.type.Type.Simple.ANY;
import static dev.weir.api.type.Type.Simple.TEXT;
import static java.util.function.Predicate.not;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.ChangeLayout;
import dev.weir.api.type.Field;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.toolkit.text.Nearest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Converts rows, Java records and maps with text keys into one struct, binding fields by name. */
public final class StructConverter implements Converter {

  /**
   * A field of the target.
   *
   * @param mayBeMissing whether a schema with no such field is accepted
   * @param whenAbsent the value to use for an absent optional field, or null to leave the field out
   * @param from the conversion of its values from a given type
   */
  public record Target(
      Field field,
      boolean mayBeMissing,
      @Nullable Object whenAbsent,
      Function<Type, Conversion> from) {}

  /** How to handle a field that the target lacks. */
  public enum Unknown {
    REFUSE,
    DROP,
    KEEP
  }

  /** Makes the result from the converted values, which it may keep. */
  @FunctionalInterface
  public interface Assembler {
    Object assemble(FieldNames names, @Nullable Object[] values);
  }

  /** Fills one field of the result: from the row's field at {@code source}, or with a constant. */
  private record Step(
      int source, boolean nullable, Conversion conversion, @Nullable Object constant) {}

  private record Plan(FieldNames names, Step[] steps) {}

  private final List<Target> targets;
  private final List<String> names;
  private final Type.Struct to;
  private final Unknown unknown;
  private final Assembler assembler;
  private final List<Conversion> conversions = new ArrayList<>();
  private final NamesCache<Plan> plans;

  private StructConverter(List<Target> targets, Unknown unknown, Assembler assembler) {
    this.targets = targets;
    this.to =
        new Type.Struct(targets.stream().map(Target::field).toList(), unknown == Unknown.KEEP);
    this.names = Names.of(to);
    this.unknown = unknown;
    this.assembler = assembler;
    this.plans = new NamesCache<>(targets.size(), this::plan);
  }

  /** The conversion into whatever {@code assembler} makes, which may refuse the values. */
  public static Conversion of(
      Type from, List<Target> targets, Unknown unknown, Assembler assembler) {
    return new Conversion(new StructConverter(targets, unknown, assembler).bind(from));
  }

  static Conversion toRow(Type from, Type.Struct to, boolean dropsUnknown) {
    List<Target> targets = new ArrayList<>();
    for (Field field : to.fields()) {
      Function<Type, Conversion> conversion =
          type -> Conversion.between(type, field.type(), dropsUnknown);
      targets.add(new Target(field, field.optional(), null, conversion));
    }
    Unknown whenClosed = dropsUnknown ? Unknown.DROP : Unknown.REFUSE;
    return of(from, targets, to.open() ? Unknown.KEEP : whenClosed, Row::wrap);
  }

  @Override
  public Object convert(Object value, int depth) {
    int inner = ContainerConversions.deeper(depth);
    Row row = value instanceof Row given ? given : asRow(value);
    Plan plan = plans.get(row.names());
    @Nullable Object[] values = new Object[plan.steps.length];
    for (int i = 0; i < values.length; i++) {
      Step step = plan.steps[i];
      try {
        values[i] =
            step.source < 0
                ? step.constant
                : ContainerConversions.convertPart(
                    row.valueAt(step.source), step.nullable, step.conversion, inner);
      } catch (WeirException failure) {
        String name = plan.names.asList().get(i);
        throw names.contains(name) ? failure.within(name) : failure.withinKey(name);
      }
    }
    return assembler.assemble(plan.names, values);
  }

  /** Checks the source's type against the target, and chooses each field's conversion. */
  private StructConverter bind(Type from) {
    if (from instanceof Type.Struct struct) {
      bindFields(struct);
    } else if (from instanceof Type.MapOf map && (map.key() == TEXT || map.key() == ANY)) {
      targets.forEach(target -> bindField(target, map.value()));
    } else if (from == ANY) {
      bindFields(Type.Struct.OPEN);
    } else {
      throw ConversionErrors.mismatch(from, to);
    }
    return this;
  }

  private void bindFields(Type.Struct from) {
    int[] sources = Names.match(names, Names.of(from));
    int[] uses = Names.invert(sources, from.fields().size());
    List<Field> extra =
        IntStream.range(0, uses.length)
            .filter(i -> uses[i] < 0)
            .mapToObj(from.fields()::get)
            .toList();
    if (unknown == Unknown.REFUSE && !extra.isEmpty()) {
      throw noColumn(from, extra);
    }
    for (int i = 0; i < sources.length; i++) {
      Target target = targets.get(i);
      Field field = target.field;
      if (sources[i] >= 0) {
        bindField(target, from.fields().get(sources[i]).type());
      } else if (from.open() || target.mayBeMissing) {
        bindField(target, ANY);
      } else {
        throw ConversionErrors.noField(field.name(), field.type());
      }
    }
  }

  /**
   * If a CSV file lacks its header, its field names are really data. So an error names no field
   * unless at least half of them match a column.
   */
  private WeirException noColumn(Type.Struct from, List<Field> extra) {
    Field first = extra.getFirst();
    int count = from.fields().size();
    boolean mayBeData =
        !from.open()
            && 2 * extra.size() > count
            && extra.stream().allMatch(field -> field.type() == TEXT);
    if (!mayBeData || names.isEmpty()) {
      return Errors.SCHEMA_MISMATCH
          .because("no column takes this " + first.type())
          .with(ErrorField.REMEDY, Errors.FIELD_UNKNOWN.advice())
          .within(first.name());
    }
    String columns =
        Nearest.offer(names.stream().filter(not(ChangeLayout.DELETED::equals)).toList());
    return Errors.SCHEMA_MISMATCH
        .because(
            extra.size() == count
                ? "no field has the name of a column"
                : extra.size() + " of the " + count + " fields have no column")
        .with(
            ErrorField.REMEDY,
            "See the fields with weir preview. If a CSV file has no header, set columns. "
                + "To leave fields out, set ignore_unknown_fields. "
                + columns)
        .withinKey(first.name());
  }

  private void bindField(Target target, Type from) {
    conversions.add(ConversionErrors.within(target.field.name(), () -> target.from.apply(from)));
  }

  private Plan plan(FieldNames offered) {
    int[] sources = Names.matchColumns(names, offered.asList(), unknown != Unknown.REFUSE);

    List<String> filled = new ArrayList<>();
    List<Step> steps = new ArrayList<>();
    for (int i = 0; i < sources.length; i++) {
      Target target = targets.get(i);
      Field field = target.field;
      if (sources[i] < 0 && !field.optional() && !field.nullable()) {
        throw ConversionErrors.absentValue().within(field.name());
      }
      if (sources[i] >= 0 || !field.optional() || target.whenAbsent != null) {
        filled.add(field.name());
        steps.add(new Step(sources[i], field.nullable(), conversions.get(i), target.whenAbsent));
      }
    }
    int[] uses = Names.invert(sources, offered.size());
    for (int i = 0; i < uses.length; i++) {
      if (uses[i] < 0 && unknown == Unknown.KEEP) {
        filled.add(offered.asList().get(i));
        steps.add(new Step(i, true, Conversion.between(ANY, ANY), null));
      }
    }
    return new Plan(FieldNames.of(filled), steps.toArray(Step[]::new));
  }

  private Row asRow(Object value) {
    if (value instanceof Record) {
      return RecordRows.of(value);
    }
    if (!(value instanceof Map<?, ?> map)) {
      throw ConversionErrors.wrongKind(value, to);
    }
    List<String> keys = new ArrayList<>();
    @Nullable Object[] values = new Object[map.size()];
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      if (!(entry.getKey() instanceof String key)) {
        throw ConversionErrors.invalid(value, "only a map with text keys converts to a struct");
      }
      values[keys.size()] = entry.getValue();
      keys.add(key);
    }
    return Row.wrap(FieldNames.of(keys), values);
  }
}
