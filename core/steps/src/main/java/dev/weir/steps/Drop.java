package dev.weir.steps;

import dev.weir.api.source.Meta;
import dev.weir.api.type.Field;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Type;
import dev.weir.binding.conversion.Names;
import dev.weir.binding.fused.FusedRow;
import dev.weir.steps.expression.FusedExpressions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;

/** Removes fields, in every spelling, so that no secret slips through as {@code Password}. */
record Drop(List<FieldReference> fields) implements Action.Fusible {
  @Override
  public Type.Struct check(Type.Struct input, StageProblems problems) {
    FieldNames names = FieldNames.of(Names.of(input));
    List<Field> kept = new ArrayList<>(input.fields());
    for (FieldReference field : fields) {
      int[] indexes = names.allBoundTo(field.name());
      if (indexes.length == 0 && field.indexIn(input, problems) < 0) {
        field.refuseIfMisspelled(input, fields, problems);
      }
      Arrays.stream(indexes).mapToObj(input.fields()::get).forEach(kept::remove);
    }
    return new Type.Struct(kept, input.open());
  }

  @Override
  public Operation newOperation(Supplier<Meta> meta) {
    return RowProjector.moving(this::plan);
  }

  @Override
  public FusedRow fuse(FusedExpressions code, FusedRow input) {
    return plan(input.names()).applyTo(input);
  }

  private RowLayout plan(FieldNames input) {
    BitSet dropped = new BitSet();
    fields.forEach(field -> Arrays.stream(field.indexesIn(input)).forEach(dropped::set));
    RowLayout.Builder layout = new RowLayout.Builder();
    for (int i = 0; i < input.size(); i++) {
      if (!dropped.get(i)) {
        layout.add(input.asList().get(i), i);
      }
    }
    return layout.build();
  }
}
