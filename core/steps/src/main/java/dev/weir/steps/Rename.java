package dev.weir.steps;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Meta;
import dev.weir.api.type.Field;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Type;
import dev.weir.binding.fused.FusedRow;
import dev.weir.steps.expression.FusedExpressions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Gives fields new names, all at once, so that two can swap. Nothing is ever overwritten. */
record Rename(List<Move> moves) implements Action.Fusible {
  record Move(FieldReference from, FieldReference to) {}

  @Override
  public Type.Struct check(Type.Struct input, StageProblems problems) {
    StructDraft renamed = new StructDraft(input);
    List<FieldReference> named =
        moves.stream().flatMap(move -> Stream.of(move.from, move.to)).toList();
    for (Move move : moves) {
      boolean mustBeKnown = !input.open() && !move.from.use().isTested();
      if (mustBeKnown && move.from.indexIn(input, problems) < 0) {
        move.from.refuseIfMisspelled(input, named, problems);
        continue;
      }
      Field old = move.from.typeIn(input, problems);
      renamed.replace(old, new Field(move.to.name(), old.type(), old.nullable(), old.optional()));
    }
    Map<String, Field> byName = new LinkedHashMap<>();
    for (Field field : renamed.build().fields()) {
      byName.merge(field.name(), field, (a, b) -> either(a, b, problems));
    }
    return new Type.Struct(List.copyOf(byName.values()), input.open());
  }

  /** Two fields may share a name if each may be absent, as an old and a new spelling do. */
  private Field either(Field first, Field second, StageProblems problems) {
    if (!first.optional() || !second.optional()) {
      moves.stream()
          .filter(move -> move.to.name().equals(first.name()))
          .findFirst()
          .ifPresent(move -> problems.add(move.from.location(), collision(move)));
    }
    return ValueSource.anything(first.name());
  }

  @Override
  public Operation newOperation(Supplier<Meta> meta) {
    return RowProjector.moving(input -> plan(input).build());
  }

  @Override
  public FusedRow fuse(FusedExpressions code, FusedRow input) {
    // An old and a new spelling may each be in some records.
    List<String> names = newNames(input.names());
    for (int i = 0; i < names.size(); i++) {
      int first = names.indexOf(names.get(i));
      if (first < i && input.valueAt(first).mayBeAbsent() && input.valueAt(i).mayBeAbsent()) {
        return fuse(code, code.method().merge(input, first, i));
      }
    }
    return plan(input.names()).build().applyTo(input);
  }

  private List<String> newNames(FieldNames input) {
    List<String> names = new ArrayList<>(input.asList());
    for (Move move : moves) {
      int index = move.from.indexIn(input);
      if (index >= 0) {
        names.set(index, move.to.name());
      }
    }
    return names;
  }

  @Override
  public Stream<FieldReference> targets() {
    return moves.stream().map(Move::to);
  }

  RowLayout.Builder plan(FieldNames input) {
    Map<Integer, Move> bySource = new HashMap<>();
    for (Move move : moves) {
      bySource.put(move.from.indexIn(input), move);
    }
    RowLayout.Builder layout = RowLayout.Builder.keeping(input);
    Map<String, Integer> taken = new HashMap<>();
    for (int i = 0; i < input.size(); i++) {
      Move move = bySource.get(i);
      String name = move == null ? input.asList().get(i) : move.to.name();
      Integer earlier = taken.put(name, i);
      if (earlier != null) {
        throw collision(move == null ? requireNonNull(bySource.get(earlier)) : move);
      }
      layout.replace(i, name, i);
    }
    return layout;
  }

  static WeirException collision(Move move) {
    return Errors.SCHEMA_MISMATCH
        .because(
            move.from.shownName()
                + " cannot become "
                + move.to.shownName()
                + ", as that field exists")
        .with(ErrorField.FIELD, move.to.shownName())
        .with(ErrorField.REMEDY, "Choose another name, or drop or rename that field first.");
  }
}
