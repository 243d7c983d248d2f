package dev.weir.steps;

import dev.weir.api.error.WeirException;
import dev.weir.api.source.Meta;
import dev.weir.api.type.Field;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.conversion.NamesCache;
import dev.weir.binding.fused.FusedRow;
import dev.weir.binding.fused.Value;
import dev.weir.steps.expression.FusedExpressions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Converts fields in place. Null stays null, and absent stays absent. */
record Cast(List<Target> casts) implements Action.Fusible {
  record Target(FieldReference field, Caster caster) {}

  @Override
  public Type.Struct check(Type.Struct input, StageProblems problems) {
    StructDraft output = new StructDraft(input);
    for (Target target : casts) {
      Field old = target.field.typeIn(input, problems);
      try {
        target.caster.check(old.type());
      } catch (WeirException refusal) {
        problems.add(target.field.location(), refusal.within(target.field.shownName()));
      }
      Field cast = new Field(old.name(), target.caster.type(), old.nullable(), old.optional());
      output.replace(old, cast);
    }
    return output.build();
  }

  @Override
  public Operation newOperation(Supplier<Meta> meta) {
    NamesCache<int[]> indexes =
        FieldReference.cachedIndexes(casts.stream().map(Target::field).toList());
    Caster[] casters = casts.stream().map(Target::caster).toArray(Caster[]::new);
    return new Operation.Change(row -> cast(row, indexes.get(row.names()), casters));
  }

  @Override
  public FusedRow fuse(FusedExpressions code, FusedRow input) {
    List<Value> values = new ArrayList<>(input.values());
    for (Target target : casts) {
      int index = target.field.indexIn(input.names());
      if (index >= 0) {
        Class<?> result = target.caster.type().valueClass();
        values.set(index, code.convert(input.valueAt(index), target.caster::apply, result));
      }
    }
    return input.with(input.names(), values);
  }

  private Row cast(Row row, int[] indexes, Caster[] casters) {
    FieldNames names = row.names();
    @Nullable Object[] values = row.copyValues();
    for (int i = 0; i < indexes.length; i++) {
      Object value = indexes[i] < 0 ? null : row.valueAt(indexes[i]);
      if (value != null) {
        try {
          values[indexes[i]] = casters[i].apply(value);
        } catch (WeirException failure) {
          throw failure.within(casts.get(i).field.shownName());
        }
      }
    }
    return Row.wrap(names, values);
  }
}
