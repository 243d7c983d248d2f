package dev.weir.steps;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Meta;
import dev.weir.api.type.Field;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.conversion.ConversionErrors;
import dev.weir.binding.conversion.NamesCache;
import dev.weir.binding.fused.FusedRow;
import dev.weir.binding.fused.Value;
import dev.weir.steps.expression.Expression;
import dev.weir.steps.expression.FusedExpressions;
import java.util.AbstractList;
import java.util.Collections;
import java.util.List;
import java.util.RandomAccess;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a record for each element of a list. The element takes the list's place.
 *
 * @param keepsEmpty whether a null, absent or empty list gives one record with null, or none
 */
record Explode(FieldReference list, FieldReference as, boolean keepsEmpty)
    implements Action.Fusible {
  private static final List<@Nullable Object> ONE_NULL = Collections.singletonList(null);

  @Override
  public Type.Struct check(Type.Struct input, StageProblems problems) {
    Field given = list.typeIn(input, problems);
    Field element = new Field(given.name(), Type.ANY, true, false);
    if (given.type() instanceof Type.ListOf(Type type, boolean nullable)) {
      element = new Field(given.name(), type, nullable || keepsEmpty, false);
    } else if (!given.type().equals(Type.ANY)) {
      problems.add(list.location(), notAList(Expression.describe(given.type())));
    }
    StructDraft output = new StructDraft(input);
    output.replace(given, element);
    return renaming().check(output.build(), problems);
  }

  @Override
  public Operation newOperation(Supplier<Meta> meta) {
    NamesCache<RowLayout> layouts = new NamesCache<>(0, this::plan);
    return new Operation.Expand(row -> explode(row, layouts.get(row.names())));
  }

  @Override
  public FusedRow fuse(FusedExpressions code, FusedRow input) {
    RowLayout layout = plan(input.names());
    List<Value> values = layout.copy(input);
    int slot = layout.slots()[0];
    values.set(slot, code.method().forEachElement(input, values.get(slot), keepsEmpty));
    FusedRow row = keepsEmpty ? input.filling(slot) : input;
    return row.with(layout.names(), values);
  }

  @Override
  public Stream<FieldReference> targets() {
    return Stream.of(as);
  }

  private Rename renaming() {
    return new Rename(List.of(new Rename.Move(list, as)));
  }

  private RowLayout plan(FieldNames input) {
    int index = list.indexIn(input);
    RowLayout.Builder layout;
    if (index >= 0) {
      layout = renaming().plan(input);
    } else if (input.indexOf(as.name()) >= 0) {
      throw Rename.collision(new Rename.Move(list, as));
    } else {
      // An absent list is laid out as a null one at the end.
      layout = RowLayout.Builder.keeping(input);
      index = layout.add(as.name(), RowLayout.NONE);
    }
    layout.fill(index);
    return layout.build();
  }

  private List<Row> explode(Row row, RowLayout layout) {
    @Nullable Object[] values = layout.copy(row);
    int slot = layout.slots()[0];
    List<?> given =
        switch (values[slot]) {
          case List<?> items -> items;
          case null -> List.of();
          default -> throw ConversionErrors.perValue(notAList("a single value or an object"));
        };
    List<?> elements = keepsEmpty && given.isEmpty() ? ONE_NULL : given;
    // Builds each row on demand, so that only one need be in memory.
    class Rows extends AbstractList<Row> implements RandomAccess {
      @Override
      public Row get(int index) {
        values[slot] = elements.get(index);
        return Row.wrap(layout.names(), values.clone());
      }

      @Override
      public int size() {
        return elements.size();
      }
    }
    return new Rows();
  }

  private WeirException notAList(String what) {
    return Errors.SCHEMA_MISMATCH
        .because("only a list can be exploded, and this is " + what)
        .with(ErrorField.FIELD, list.shownName())
        .with(ErrorField.REMEDY, "Make a list of it with set first, as with split.");
  }
}
