package dev.weir.steps;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.source.Meta;
import dev.weir.api.type.Field;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.fused.FusedRow;
import dev.weir.binding.fused.Value;
import dev.weir.steps.expression.Expression;
import dev.weir.steps.expression.FusedExpressions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Replaces fields in place, or appends them. A later assignment sees the earlier ones, but no
 * expression may see a half-built row. So the assignments are split into layers, each of which
 * builds one row. A new layer starts at an assignment that may read a field of the current layer.
 */
final class SetFields implements Action.Fusible {
  private final List<List<Assignment>> layers = new ArrayList<>();
  private final List<RowProjector.Factory> projections;

  /** The assigned names that a schema or an earlier step declares, in any spelling. */
  private final Set<String> declared = ConcurrentHashMap.newKeySet();

  SetFields(List<Assignment> assignments) {
    for (Assignment next : assignments) {
      if (layers.isEmpty()
          || layers.getLast().stream()
              .anyMatch(earlier -> next.value().expression().mayRead(earlier.name()))) {
        layers.add(new ArrayList<>());
      }
      layers.getLast().add(next);
    }
    projections =
        layers.stream()
            .map(layer -> new RowProjector.Factory(formulas(layer), input -> plan(layer, input)))
            .toList();
  }

  @Override
  public Type.Struct check(Type.Struct input, StageProblems problems) {
    Type.Struct struct = input;
    for (List<Assignment> layer : layers) {
      struct = check(layer, struct, problems);
    }
    return struct;
  }

  private Type.Struct check(List<Assignment> layer, Type.Struct input, StageProblems problems) {
    StructDraft output = new StructDraft(input);
    for (Assignment assignment : layer) {
      Field given = assignment.typeIn(input, problems);
      Field field = new Field(given.name(), given.type(), given.nullable(), false);
      int index = assignment.target().indexIn(input, problems);
      if (index >= 0) {
        declared.add(assignment.name());
      }
      output.put(index, field);
    }
    return output.build();
  }

  @Override
  public Operation newOperation(Supplier<Meta> meta) {
    RowProjector[] all =
        projections.stream().map(each -> each.create(meta)).toArray(RowProjector[]::new);
    return new Operation.Change(all.length == 1 ? all[0] : row -> applyInOrder(all, row));
  }

  @Override
  public FusedRow fuse(FusedExpressions code, FusedRow input) {
    FusedRow row = input;
    for (List<Assignment> layer : layers) {
      RowLayout layout = plan(layer, row.names());
      List<Value> values = layout.copy(row);
      for (Assignment assignment : layer) {
        Value value = assignment.value().valueIn(code, row).orNull();
        int index = layout.names().indexOf(assignment.name());
        values.set(index, value);
        row = row.filling(index);
      }
      row = row.with(layout.names(), values);
    }
    return row;
  }

  @Override
  public Stream<FieldReference> targets() {
    return layers.stream().flatMap(List::stream).map(Assignment::target);
  }

  private static List<Expression> formulas(List<Assignment> layer) {
    return layer.stream()
        .map(Assignment::value)
        .filter(Formula.class::isInstance)
        .map(ValueSource::expression)
        .toList();
  }

  private static Row applyInOrder(RowProjector[] all, Row input) {
    Row row = input;
    for (RowProjector projection : all) {
      row = projection.apply(row);
    }
    return row;
  }

  private RowLayout plan(List<Assignment> layer, FieldNames input) {
    RowLayout.Builder layout = RowLayout.Builder.keeping(input);
    for (Assignment assignment : layer) {
      String name = assignment.name();
      int source =
          assignment.value() instanceof FieldReference field
              ? field.indexIn(input)
              : RowLayout.NONE;
      int existing = assignment.target().indexIn(input);
      if (existing >= 0) {
        requireSameField(assignment, input.asList().get(existing));
      }
      int index = existing < 0 ? layout.add(name, source) : layout.replace(existing, name, source);
      if (assignment.value() instanceof Formula) {
        layout.fill(index);
      }
    }
    return layout.build();
  }

  /**
   * Refuses to overwrite a field of another spelling, such as {@code E} by {@code e}. It is allowed
   * if a schema declares the assigned name, the expression reads the field, or both names consist
   * of the same two or more words.
   */
  private void requireSameField(Assignment assignment, String key) {
    String name = assignment.name();
    if (!name.equals(key)
        && !declared.contains(name)
        && !Field.areSameWords(name, key)
        && !assignment.value().expression().readsByName(key)) {
      throw Errors.VALUE_INVALID
          .because("it would overwrite a field of another spelling, which may be a different one")
          .with(ErrorField.FIELD, name)
          .with(ErrorField.MESSAGE, name + " and " + key)
          .with(ErrorField.REMEDY, "To replace that field, drop it first. To keep it, rename it.");
    }
  }
}
