package dev.weir.steps;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.source.Meta;
import dev.weir.api.type.Field;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.steps.expression.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Replaces fields in place, or adds them at the end. A later one sees the earlier ones, yet no
 * expression may see a row that is still being filled. So the fields are set in layers, each of
 * which makes one row: a new layer starts at a field that may read one of the current layer.
 */
final class SetFields implements Action {
  private final List<List<Assignment>> layers = new ArrayList<>();
  private final List<Projection.Design> projections;

  /** The targets that a schema or an earlier step has, in whatever spelling. */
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
            .map(layer -> new Projection.Design(formulas(layer), input -> plan(layer, input)))
            .toList();
  }

  @Override
  public Type.Struct check(Type.Struct input, Findings findings) {
    Type.Struct struct = input;
    for (List<Assignment> layer : layers) {
      struct = check(layer, struct, findings);
    }
    return struct;
  }

  private Type.Struct check(List<Assignment> layer, Type.Struct input, Findings findings) {
    StructDraft output = new StructDraft(input);
    for (Assignment assignment : layer) {
      Field given = assignment.typeIn(input, findings);
      Field field = new Field(given.name(), given.type(), given.nullable(), false);
      int place = assignment.target().placeIn(input, findings);
      if (place >= 0) {
        declared.add(assignment.name());
      }
      output.put(place, field);
    }
    return output.build();
  }

  @Override
  public Operation newOperation(Supplier<Meta> meta) {
    Projection[] all =
        projections.stream().map(each -> each.instantiate(meta)).toArray(Projection[]::new);
    return new Operation.Change(all.length == 1 ? all[0] : row -> applyInTurn(all, row));
  }

  @Override
  public boolean makesNewRows() {
    return projections.getFirst().readsOnlyFields();
  }

  private static List<Expression> formulas(List<Assignment> layer) {
    return layer.stream()
        .map(Assignment::value)
        .filter(Formula.class::isInstance)
        .map(Term::expression)
        .toList();
  }

  private static Row applyInTurn(Projection[] all, Row input) {
    Row row = input;
    for (Projection projection : all) {
      row = projection.apply(row);
    }
    return row;
  }

  private Layout plan(List<Assignment> layer, FieldNames input) {
    Layout.Builder layout = Layout.Builder.keeping(input);
    for (Assignment assignment : layer) {
      String name = assignment.name();
      int source =
          assignment.value() instanceof FieldReference field ? field.indexIn(input) : Layout.NONE;
      int existing = assignment.target().indexIn(input);
      if (existing >= 0) {
        requireSameField(assignment, input.asList().get(existing));
      }
      int place = existing < 0 ? layout.add(name, source) : layout.replace(existing, name, source);
      if (assignment.value() instanceof Formula) {
        layout.fill(place);
      }
    }
    return layout.build();
  }

  /**
   * Refuses to overwrite {@code E} as {@code e}, unless a schema has the field, the expression
   * reads it, or both names are the same two or more words.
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
