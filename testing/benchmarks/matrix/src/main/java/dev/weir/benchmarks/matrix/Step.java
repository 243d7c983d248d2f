package dev.weir.benchmarks.matrix;

import dev.weir.api.chain.Chain;
import dev.weir.api.chain.Emitter;
import dev.weir.api.error.ErrorPolicy;
import java.util.Locale;

/**
 * Each YAML step, and the Java that does the same. A Java step's result wraps its input record
 * instead of copying the unchanged fields.
 */
enum Step {
  NONE("", Sample.class),
  FILTER("filter: id % 2 == 0", Sample.class),
  CHECK("check: amount > 0", Sample.class),
  SET("set: { total: amount * 2, name: name.upperAscii() }", Priced.class),
  SELECT("select: [id, name]", Named.class),
  RENAME("rename: { name: label }", Labelled.class),
  DROP("drop: amount", Labelled.class),
  CAST("cast: { amount: text }", Labelled.class),
  EXPLODE("set: { part: '[id, amount]' } }, { explode: part", Piece.class),
  DEDUPE("dedupe: { key: id / 2 }", Sample.class);

  record Priced(long id, String name, long total, Object rest) {}

  record Named(long id, String name) {}

  record Labelled(long id, String label, Object rest) {}

  record Piece(long id, long part, Object rest) {}

  private final String yaml;
  private final Class<?> result;

  Step(String yaml, Class<?> result) {
    this.yaml = yaml;
    this.result = result;
  }

  String yaml() {
    return this == NONE ? "" : "steps: [ { " + yaml + " } ]";
  }

  Class<?> resultFrom(Class<?> input) {
    return result == Sample.class ? input : result;
  }

  long rowsFrom(long records) {
    return switch (this) {
      case FILTER, DEDUPE -> (records + 1) / 2;
      case EXPLODE -> 2 * records;
      default -> records;
    };
  }

  Chain<?> java(Chain<Sample> in) {
    return switch (this) {
      case NONE -> in;
      case FILTER -> in.filter(sample -> sample.id() % 2 == 0);
      case CHECK -> in.tryMap(Step::requirePositive, ErrorPolicy.TO_ERROR);
      case SET -> in.map(Step::priced);
      case SELECT -> in.map(sample -> new Named(sample.id(), sample.name()));
      case RENAME, DROP -> in.map(sample -> new Labelled(sample.id(), sample.name(), sample));
      case CAST ->
          in.map(sample -> new Labelled(sample.id(), Long.toString(sample.amount()), sample));
      case EXPLODE -> in.flatMap(Step::explode);
      case DEDUPE -> in.dedupe(sample -> sample.id() / 2, 100_000, ErrorPolicy.FAIL);
    };
  }

  private static Sample requirePositive(Sample sample) {
    if (sample.amount() <= 0) {
      throw new IllegalArgumentException("The amount must be positive");
    }
    return sample;
  }

  private static Priced priced(Sample sample) {
    return new Priced(
        sample.id(), sample.name().toUpperCase(Locale.ROOT), sample.amount() * 2, sample);
  }

  private static void explode(Sample sample, Emitter<Piece> out) {
    out.emit(new Piece(sample.id(), sample.id(), sample));
    out.emit(new Piece(sample.id(), sample.amount(), sample));
  }
}
