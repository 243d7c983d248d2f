package dev.weir.acceptance.fusion;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.weir.api.type.Field;
import dev.weir.api.type.Type;
import java.nio.ByteBuffer;
import java.util.List;

/** Rows with or without a header, in which the columns of all, some or no types are typed. */
final class RandomCsv implements RandomInput {
  private static final String[] ODD_CELLS = {
    "", "\"\"", "NA", " 5 ", "(5)", "1e2", "\"1,234.5\"", "yes", "4 Mar 2026", "é", "a\"b", "x,y"
  };

  private final Dice dice;
  private final RandomRecords records;
  private final Type.Struct type;
  private final List<Type> typed;
  private final boolean hasHeader;
  private final String header;

  RandomCsv(Dice dice) {
    this.dice = dice;
    records = new RandomRecords(dice);
    type = records.struct(3, 0);
    int typedCount = dice.pick(0, 8, RandomRecords.SCALARS.size());
    typed = dice.some(typedCount, typedCount, RandomRecords.SCALARS);
    hasHeader = dice.oneIn(2);
    header = type.fields().stream().map(Field::name).collect(joining(","));
  }

  @Override
  public String format() {
    String types =
        type.fields().stream()
            .filter(field -> !givesAsText(field.type()))
            .map(field -> field.name() + ": '" + RandomSteps.nameOf(field.type()) + "'")
            .collect(joining(", "));
    return "csv: { types: { %s }, trim: %s, null_values: [NA]%s }"
        .formatted(types, dice.oneIn(2), hasHeader ? "" : ", columns: [" + header + "]");
  }

  @Override
  public Type.Struct type() {
    return type;
  }

  @Override
  public boolean givesAsText(Type scalar) {
    return !typed.contains(scalar) || scalar.equals(Type.BYTES);
  }

  @Override
  public byte[] nextMessage() {
    String rows = String.join(dice.pick("\n", "\r\n"), dice.several(1, 3, this::row));
    byte[] start = (hasHeader ? header + "\n" : "").getBytes(UTF_8);
    byte[] rest = RandomInput.damage(dice, rows.getBytes(UTF_8));
    return ByteBuffer.allocate(start.length + rest.length).put(start).put(rest).array();
  }

  private String row() {
    return type.fields().stream().map(this::cell).collect(joining(","));
  }

  private String cell(Field field) {
    if (dice.isOdd() && dice.oneIn(2)) {
      return dice.pick(ODD_CELLS);
    }
    if (field.nullable() && dice.oneIn(4)) {
      return "";
    }
    String text = records.scalar(field.type()).toString();
    boolean isPlain = text.matches("[^,\"\n]+") && !dice.oneIn(8);
    return isPlain ? text : '"' + text.replace("\"", "\"\"") + '"';
  }
}
