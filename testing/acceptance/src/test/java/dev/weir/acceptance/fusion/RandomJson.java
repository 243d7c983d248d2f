package dev.weir.acceptance.fusion;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.weir.api.type.Field;
import dev.weir.api.type.Type;
import java.util.ArrayList;
import java.util.List;

/** Objects and arrays of objects, whose keys come and go, move, and change their spelling. */
final class RandomJson implements RandomInput {
  private static final String[] ODD_VALUES =
      """
      null true 0 -0 -0.0 1.50 1e2 1E-3 2.5e+400 9223372036854775808 -9223372036854775808
      0.1234567890123456789012 01 1. "12" "\\ud800" "\\x" [] [null,1,"a"] {} {"id":1}
      {"a":1,"a":2} [[[[[[[[1]]]]]]]]"""
          .split("\\s");

  private final Dice dice;
  private final RandomRecords records;
  private final Type.Struct type;
  private final boolean hasUnknownKeys;
  private final boolean variesSpellings;

  RandomJson(Dice dice) {
    this.dice = dice;
    records = new RandomRecords(dice);
    type = records.struct(3, 3);
    hasUnknownKeys = dice.oneIn(3);
    variesSpellings = dice.oneIn(4);
  }

  @Override
  public String format() {
    return dice.oneIn(10) ? "json: { max_depth: 6, max_record_size: 1KiB }" : "json: {}";
  }

  @Override
  public Type.Struct type() {
    return type;
  }

  @Override
  public boolean givesAsText(Type scalar) {
    return !Number.class.isAssignableFrom(scalar.valueClass()) && !scalar.equals(Type.BOOL);
  }

  @Override
  public byte[] nextMessage() {
    String text =
        dice.oneIn(5) ? join("[", dice.several(1, 4, () -> value(type)), "]") : value(type);
    return RandomInput.damage(dice, text.getBytes(UTF_8));
  }

  private String value(Type of) {
    return switch (of) {
      case Type.Struct struct -> object(struct);
      case Type.ListOf(Type element, boolean nullable) ->
          join("[", dice.several(0, 3, () -> part(element, nullable)), "]");
      case Type.MapOf(_, Type value, boolean nullable) ->
          join(
              "{",
              records.keys().stream().map(key -> member(key, part(value, nullable))).toList(),
              "}");
      case Type.Simple.ANY ->
          value(dice.oneIn(4) ? records.struct(0, 0) : dice.pick(RandomRecords.SCALARS));
      default -> {
        String text = records.scalar(of).toString();
        yield givesAsText(of) ? quote(text) : text;
      }
    };
  }

  private String part(Type of, boolean isNullable) {
    if (dice.isOdd() && dice.oneIn(4)) {
      return dice.pick(ODD_VALUES);
    }
    return isNullable && dice.oneIn(4) ? "null" : value(of);
  }

  private String object(Type.Struct struct) {
    List<String> members = new ArrayList<>();
    for (Field field : struct.fields()) {
      boolean isAbsent = field.optional() ? dice.oneIn(3) : dice.isOdd() && dice.oneIn(6);
      int times = isAbsent ? 0 : dice.isOdd() && dice.oneIn(10) ? 2 : 1;
      for (int i = 0; i < times; i++) {
        boolean isRespelled = variesSpellings && dice.oneIn(i == 0 ? 30 : 2);
        String key = isRespelled ? RandomRecords.respelled(dice, field.name()) : field.name();
        members.add(member(key, part(field.type(), field.nullable())));
      }
    }
    if (hasUnknownKeys && dice.oneIn(12)) {
      String key = dice.pick("année", "key" + dice.below(1_000), dice.pick(RandomRecords.NAMES));
      members.add(member(key, part(Type.ANY, true)));
    }
    return join("{", dice.oneIn(4) ? dice.shuffled(members) : members, "}");
  }

  private String member(String key, String value) {
    return quote(key) + dice.pick(":", ":", " : ") + value;
  }

  private String join(String open, List<String> parts, String close) {
    return open + String.join(dice.pick(",", ",", ",\n\t"), parts) + close;
  }

  private String quote(String text) {
    boolean escapesAll = dice.oneIn(12);
    return text.chars()
        .mapToObj(
            each ->
                escapesAll || each == 0
                    ? "\\u%04x".formatted(each)
                    : switch (each) {
                      case '\n' -> "\\n";
                      case '"', '\\' -> "\\" + (char) each;
                      default -> String.valueOf((char) each);
                    })
        .collect(joining("", "\"", "\""));
  }
}
