package dev.weir.steps;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Meta;
import dev.weir.api.type.Field;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.conversion.NamesCache;
import dev.weir.binding.conversion.Refusals;
import dev.weir.steps.expression.Expression;
import java.util.AbstractList;
import java.util.Collections;
import java.util.List;
import java.util.RandomAccess;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes a record for each element of a list. The element takes the list's place.
 *
 * @param keepsEmpty whether a null, absent or empty list gives one record with null, or none
 */
record Explode(FieldReference list, FieldReference as, boolean keepsEmpty) implements Action {
  private static final List<@Nullable Object> ONE_NULL = Collections.singletonList(null);

  @Override
  public Type.Struct check(Type.Struct input, Findings findings) {
    Field given = list.typeIn(input, findings);
    Field element = new Field(given.name(), Type.ANY, true, false);
    if (given.type() instanceof Type.ListOf(Type type, boolean nullable)) {
      element = new Field(given.name(), type, nullable || keepsEmpty, false);
    } else if (!given.type().equals(Type.ANY)) {
      findings.add(list.location(), notAList(Expression.describe(given.type())));
    }
    StructDraft output = new StructDraft(input);
    output.replace(given, element);
    return renaming().check(output.build(), findings);
  }

  @Override
  public Operation newOperation(Supplier<Meta> meta) {
    return newOperation(false);
  }

  /** With {@code lends}, a list's records are one row, each valid until the next is asked for. */
  Operation newOperation(boolean lends) {
    NamesCache<Layout> layouts = new NamesCache<>(0, this::plan);
    return new Operation.Expand(row -> explode(row, layouts.get(row.names()), lends));
  }

  private Rename renaming() {
    return new Rename(List.of(new Rename.Move(list, as)));
  }

  private Layout plan(FieldNames input) {
    int place = list.indexIn(input);
    Layout.Builder layout;
    if (place >= 0) {
      layout = renaming().plan(input);
    } else if (input.indexOf(as.name()) >= 0) {
      throw Rename.collision(new Rename.Move(list, as));
    } else {
      // An absent list is laid out as a null one at the end.
      layout = Layout.Builder.keeping(input);
      place = layout.add(as.name(), Layout.NONE);
    }
    layout.fill(place);
    return layout.build();
  }

  private List<Row> explode(Row row, Layout layout, boolean lends) {
    @Nullable Object[] values = layout.copy(row);
    int slot = layout.slots()[0];
    List<? extends @Nullable Object> elements =
        switch (values[slot]) {
          case List<?> given -> given;
          case null -> List.of();
          default -> throw Refusals.perValue(notAList("a single value or an object"));
        };
    return new Rows(
        layout.names(),
        values,
        slot,
        keepsEmpty && elements.isEmpty() ? ONE_NULL : elements,
        lends);
  }

  private WeirException notAList(String what) {
    return Errors.SCHEMA_MISMATCH
        .because("only a list can be exploded, and this is " + what)
        .with(ErrorField.FIELD, list.shownName())
        .with(ErrorField.REMEDY, "Make a list of it with set first, as with split.");
  }

  /**
   * Builds each row when it is asked for, so that only one need be alive at a time. A lent row is
   * the one exception to the rule that rows never change.
   */
  private static final class Rows extends AbstractList<Row> implements RandomAccess {
    private final Row lent;
    private final boolean lends;
    private final @Nullable Object[] shared;
    private final int slot;
    private final List<? extends @Nullable Object> elements;

    Rows(
        FieldNames names,
        @Nullable Object[] shared,
        int slot,
        List<? extends @Nullable Object> elements,
        boolean lends) {
      this.lent = Row.wrap(names, shared);
      this.lends = lends;
      this.shared = shared;
      this.slot = slot;
      this.elements = elements;
    }

    @Override
    public Row get(int index) {
      shared[slot] = elements.get(index);
      return lends ? lent : Row.wrap(lent.names(), shared.clone());
    }

    @Override
    public int size() {
      return elements.size();
    }
  }
}
