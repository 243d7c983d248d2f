package dev.weir.steps.expression;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.weir.binding.conversion.ConversionErrors;

/** Compiles RE2 patterns, which match in linear time. */
final class RegularExpressions {
  private static final int MAX_LENGTH = 1_000;
  private static final int MAX_SIZE = 100_000;

  private RegularExpressions() {}

  static Pattern compile(String text) {
    if (text.length() > MAX_LENGTH || expandsTooMuch(text)) {
      throw ConversionErrors.invalid(
          text, "the regular expression is too long, or repeats too much");
    }
    try {
      return Pattern.compile(text);
    } catch (PatternSyntaxException e) {
      throw ConversionErrors.invalid(
          text, "the regular expression is not valid: " + e.getDescription());
    }
  }

  /**
   * RE2/J expands counted repeats, so a few nested ones exhaust the heap. This overestimates the
   * size: it assumes that a repeat after a bracket covers everything before it.
   */
  private static boolean expandsTooMuch(String text) {
    long size = 0;
    for (int i = 0; i < text.length() && size <= MAX_SIZE; i++) {
      int times = text.charAt(i) == '{' ? repeatsAt(text, i + 1) : 1;
      size = i > 0 && text.charAt(i - 1) == ')' ? size * times + 1 : size + times;
    }
    return size > MAX_SIZE;
  }

  private static int repeatsAt(String text, int start) {
    int most = 1;
    int count = 0;
    for (int i = start; i < text.length() && "0123456789,".indexOf(text.charAt(i)) >= 0; i++) {
      count = text.charAt(i) == ',' ? 0 : Math.min(count * 10 + text.charAt(i) - '0', MAX_SIZE);
      most = Math.max(most, count);
    }
    return most;
  }
}
