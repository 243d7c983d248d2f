package dev.weir.acceptance.fusion;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The random choices of one case. */
final class Dice {
  private final SplittableRandom random;

  /** The share of values that are extreme, wrong or damaged. Some cases have none. */
  private final double oddShare;

  Dice(long seed) {
    random = new SplittableRandom(seed);
    oddShare = pick(0.0, 0.01, 0.03, 0.1);
  }

  boolean oneIn(int times) {
    return below(times) == 0;
  }

  boolean isOdd() {
    return random.nextDouble() < oddShare;
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  @SafeVarargs
  final <T> T pick(T... options) {
    return options[below(options.length)];
  }

  <T> T pick(List<T> options) {
    return options.get(below(options.size()));
  }

  /** From {@code min} to {@code max} items. */
  <T> List<T> several(int min, int max, Supplier<T> item) {
    return Stream.generate(item).limit(min + below(max - min + 1)).toList();
  }

  /** From {@code min} to {@code max} of the options, as far as there are any, in any order. */
  <T> List<T> some(int min, int max, List<T> options) {
    return shuffled(options).stream().limit(min + below(max - min + 1)).toList();
  }

  <T> List<T> shuffled(List<T> items) {
    List<T> copy = new ArrayList<>(items);
    Collections.shuffle(copy, random);
    return copy;
  }
}
