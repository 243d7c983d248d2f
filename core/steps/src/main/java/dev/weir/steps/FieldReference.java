package dev.weir.steps;

import static java.util.stream.Collectors.toSet;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Field;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Type;
import dev.weir.binding.conversion.Names;
import dev.weir.binding.conversion.NamesCache;
import dev.weir.steps.expression.Expression;
import dev.weir.steps.expression.FieldUse;
import dev.weir.toolkit.text.Nearest;
import dev.weir.yaml.Location;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A top-level field, as a step names it. */
record FieldReference(FieldUse use, Location location) implements ValueSource {
  /** The start of {@code user.email} or {@code lines[0]}. */
  private static final Pattern PATH = Pattern.compile("([^.\\[]+)(\\.|\\[\\d*])");

  /** Caches the {@link #indexIn} of each field, for each set of field names. */
  static NamesCache<int[]> cachedIndexes(List<FieldReference> fields) {
    return new NamesCache<>(
        fields.size(), names -> fields.stream().mapToInt(field -> field.indexIn(names)).toArray());
  }

  String name() {
    return use.name();
  }

  /** Whether a variable was filled into the name, which may then be a secret. */
  boolean filledIn() {
    return use.hidden();
  }

  /** The name for messages. */
  String shownName() {
    return filledIn() ? "the field that a variable names in line " + location.line() : name();
  }

  /** Returns the field's index in a row with these names, or -1 if it is absent. */
  int indexIn(FieldNames names) {
    int index = use.findIn(names);
    if (index < 0) {
      refusePath(names);
    }
    return index;
  }

  /** Returns the index of every field whose name binds to this one. */
  int[] indexesIn(FieldNames names) {
    int[] indexes = use.findAllIn(names);
    if (indexes.length == 0) {
      refusePath(names);
    }
    return indexes;
  }

  /** Returns the field's index among a struct's declared fields, or -1. */
  int indexIn(Type.Struct struct, StageProblems problems) {
    try {
      return indexIn(struct);
    } catch (WeirException refusal) {
      problems.add(location, refusal);
      return -1;
    }
  }

  @Override
  public Field typeIn(Type.Struct input, StageProblems problems) {
    try {
      int index = indexIn(input);
      if (index >= 0) {
        return input.fields().get(index);
      }
      if (!input.open() && !use.isTested()) {
        problems.add(location, unknownAmong(Names.of(input)));
      }
    } catch (WeirException refusal) {
      problems.add(location, refusal);
    }
    return ValueSource.anything(name());
  }

  /**
   * For {@code drop} and {@code rename}, which ignore a name that the schema lacks. Reports the
   * name if the schema has a similar one, or if it comes from a variable, since the run's summary
   * could not show it.
   *
   * @param named the step's other names, which do not count as similar
   */
  void refuseIfMisspelled(Type.Struct input, List<FieldReference> named, StageProblems problems) {
    Set<String> meant = named.stream().map(each -> Field.bindingName(each.name())).collect(toSet());
    List<String> others =
        Names.of(input).stream().filter(name -> !meant.contains(Field.bindingName(name))).toList();
    boolean isSuspect = filledIn() || Nearest.to(name(), others).isPresent();
    if (isSuspect && !input.open() && !use.isTested()) {
      problems.add(location, unknownAmong(others));
    }
  }

  @Override
  public Expression expression() {
    return Expression.field(use);
  }

  private int indexIn(Type.Struct struct) {
    int index = use.findIn(Names.of(struct));
    if (index < 0) {
      refusePath(FieldNames.of(Names.of(struct)));
    }
    return index;
  }

  /** The field's name, and that of any field which {@link #refusePath} would find. */
  static Stream<String> namesAffecting(String name) {
    Matcher path = PATH.matcher(name);
    return path.lookingAt() ? Stream.of(name, path.group(1)) : Stream.of(name);
  }

  /** Treated as absent, a nested path such as {@code drop: user.password} would drop nothing. */
  private void refusePath(FieldNames names) {
    Matcher path = PATH.matcher(name());
    if (path.lookingAt() && names.allBoundTo(path.group(1)).length > 0) {
      throw Errors.SCHEMA_MISMATCH
          .because("only a top-level field can be named here")
          .with(ErrorField.FIELD, shownName())
          .with(ErrorField.REMEDY, "Reach a nested field with an expression, in set or select.");
    }
  }

  private WeirException unknownAmong(List<String> names) {
    return Errors.SCHEMA_MISMATCH
        .because("the records have no such field here")
        .with(ErrorField.FIELD, shownName())
        .with(
            ErrorField.REMEDY,
            filledIn()
                ? "Check the variable's value. If it is text in an expression, quote it: '${VAR}'."
                : Nearest.fieldAdvice(name(), names)
                    + " If only some inputs have it, list it under the step's optional.");
  }
}
