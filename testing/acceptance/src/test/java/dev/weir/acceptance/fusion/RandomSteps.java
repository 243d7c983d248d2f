package dev.weir.acceptance.fusion;

import static java.util.stream.Collectors.joining;

import dev.weir.acceptance.fusion.RandomFormulas.Sort;
import dev.weir.api.type.Field;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The steps of a pipeline file. It follows the records' type from one step to the next. */
final class RandomSteps {
  private final Dice dice;
  private final RandomInput input;
  private List<Field> fields;
  private int newNames;

  RandomSteps(Dice dice, RandomInput input) {
    this.dice = dice;
    this.input = input;
    fields = new ArrayList<>(input.type().fields());
  }

  /** The type of the records after the steps so far. */
  Type.Struct output() {
    return new Type.Struct(fields, false);
  }

  /** One more step, as a YAML mapping. */
  String next() {
    String required = dice.oneIn(10) ? ", required: " + nameOf(dice.pick(fields)) : "";
    String policy = dice.oneIn(6) ? ", on_error: " + dice.pick("skip", "skip", "fail") : "";
    List<Field> lists = fields.stream().filter(this::mayBeList).toList();
    List<Field> scalars = fields.stream().filter(f -> !f.type().toString().contains("<")).toList();
    String action =
        switch (dice.below(lists.isEmpty() ? 8 : 12)) {
          case 0 -> "filter: \"%s || meta.position.offset %% 3 == 0\"".formatted(condition());
          case 1 -> "check: \"%s || meta.position.offset %% 5 > 0\"".formatted(condition());
          case 2, 3 -> "set: " + mapping(dice.several(1, 3, this::target), this::set);
          case 4 -> select();
          case 5 -> "rename: " + mapping(dice.some(1, 2, fields), this::rename);
          case 6 ->
              scalars.isEmpty() ? drop() : "cast: " + mapping(dice.some(1, 3, scalars), this::cast);
          case 7 -> drop();
          default -> explode(dice.pick(lists));
        };
    return "{ " + action + required + policy + " }";
  }

  /** A type's name in a pipeline file. */
  static String nameOf(Type type) {
    return type.toString()
        .replace("instant", "timestamp")
        .replace("local date-time", "local_timestamp")
        .replace(" ", "");
  }

  private String nameOf(Field field) {
    return dice.oneIn(10) ? RandomRecords.respelled(dice, field.name()) : field.name();
  }

  private boolean mayBeList(Field field) {
    return field.type() instanceof Type.ListOf || (field.type().equals(Type.ANY) && dice.oneIn(6));
  }

  private String newName() {
    return "newField" + (char) ('a' + newNames++ % 26);
  }

  private String target() {
    return dice.oneIn(3) ? nameOf(dice.pick(fields)) : newName();
  }

  private RandomFormulas formulas() {
    return new RandomFormulas(dice, input, fields);
  }

  private String condition() {
    return formulas().of(Sort.B);
  }

  private String set(String name) {
    return assign(name, fields);
  }

  private String select() {
    List<Field> selected = new ArrayList<>(dice.some(0, 4, fields));
    String kept = selected.stream().map(f -> f.name() + ": " + nameOf(f) + ", ").collect(joining());
    String computed = mapping(dice.several(1, 3, this::newName), name -> assign(name, selected));
    fields = selected;
    return "select: { " + kept + computed.substring(2);
  }

  /** Returns the assignment of a path or an expression, and puts its field into {@code output}. */
  private String assign(String name, List<Field> output) {
    Sort sort = dice.pick(Sort.values());
    boolean isPath = dice.oneIn(4);
    Field result =
        isPath
            ? formulas().path()
            : new Field(formulas().of(sort), sort.type, sort == Sort.A, false);
    int replaced = FieldNames.of(output.stream().map(Field::name).toList()).boundTo(name);
    if (replaced >= 0) {
      output.remove(replaced);
    }
    output.add(new Field(name, result.type(), result.nullable() || result.optional(), false));
    return name + ": \"" + result.name() + "\"";
  }

  private String rename(Field field) {
    String other =
        dice.pick(RandomRecords.respelled(dice, field.name()), dice.pick(RandomRecords.NAMES));
    boolean isFree = fields.stream().noneMatch(each -> each.name().equals(other));
    String name = isFree && dice.oneIn(2) ? other : newName();
    replace(field, new Field(name, field.type(), field.nullable(), field.optional()));
    return nameOf(field) + ": " + name;
  }

  private String cast(Field field) {
    Type from = field.type();
    Type to = from.equals(Type.ANY) ? Type.TEXT : RandomTables.scalarFor(dice, from);
    replace(field, new Field(field.name(), to, field.nullable(), field.optional()));
    String rounding = to instanceof Type.Int && dice.oneIn(2) ? ", round: half_up" : "";
    return "%s: { type: '%s'%s }".formatted(nameOf(field), nameOf(to), rounding);
  }

  private String drop() {
    return fields.size() == 1
        ? "drop: [missing]"
        : "drop: [" + nameOf(fields.remove(dice.below(fields.size()))) + "]";
  }

  private String explode(Field field) {
    Type.ListOf list =
        field.type() instanceof Type.ListOf known ? known : new Type.ListOf(Type.ANY, true);
    String as = dice.oneIn(2) ? field.name() : newName();
    boolean keepsEmpty = dice.oneIn(3);
    replace(field, new Field(as, list.element(), list.nullableElements() || keepsEmpty, false));
    return "explode: { field: %s, as: %s, keep_empty: %s }".formatted(field.name(), as, keepsEmpty);
  }

  private void replace(Field old, Field field) {
    fields.set(fields.indexOf(old), field);
  }

  private static <T> String mapping(List<T> items, Function<T, String> entry) {
    return items.stream().distinct().map(entry).collect(joining(", ", "{ ", " }"));
  }
}
