package dev.weir.steps.expression;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Checks number literals against their source text. YAML removes its own quotes, so a quoted postal
 * code, phone number or date would otherwise be evaluated as arithmetic. Offsets count code points.
 */
record NumberLiterals(String source) {
  private static final Pattern NUMBER = Pattern.compile("-?\\s*(\\d*\\.?\\d+([eE][+-]?\\d{1,9})?)");
  private static final Pattern LEADING_ZERO = Pattern.compile("-?\\s*0\\d");
  private static final Pattern UNSPACED = Pattern.compile("(?<=\\S)[-/]\\S");

  /** A date, from its first hyphen on. */
  private static final Pattern DATE = Pattern.compile("(?<=\\b(19|20)\\d\\d)-[01]\\d-[0-3]\\d\\b");

  private static final String QUOTE_TEXT =
      "Text needs quotes of its own, inside those of YAML: \"'some text'\".";

  /** Returns the parser's double, or a decimal if the double would lose digits of the literal. */
  Object unrounded(double parsed, int offset) {
    Matcher literal = at(NUMBER, offset);
    if (!literal.lookingAt()) {
      return parsed;
    }
    BigDecimal digits = new BigDecimal(literal.group(1));
    BigDecimal written = Math.copySign(1, parsed) < 0 ? digits.negate() : digits;
    boolean isKept = Double.isFinite(parsed) && written.compareTo(BigDecimal.valueOf(parsed)) == 0;
    return isKept ? (Object) parsed : EvaluationLimits.requireDigits(written);
  }

  void refuseLeadingZero(int offset) {
    if (at(LEADING_ZERO, offset).lookingAt()) {
      throw refusal(
          "a number would lose its leading zero", QUOTE_TEXT + " Write a number without the zero.");
    }
  }

  /** Refuses a {@code -} or {@code /} that is more likely a part of a date or a code. */
  void refuseSeparator(int offset, boolean betweenIntegers) {
    if (at(DATE, offset).lookingAt()) {
      throw refusal(
          "a date without quotes would be a subtraction", "Write it as date('2026-01-31').");
    }
    if (betweenIntegers && at(UNSPACED, offset).lookingAt()) {
      throw refusal(
          "digits that are joined by - or / would be subtracted or divided",
          QUOTE_TEXT
              + " A date is date('2026-01-31'). For arithmetic, put spaces around the operator.");
    }
  }

  private Matcher at(Pattern pattern, int offset) {
    return pattern
        .matcher(source)
        .useTransparentBounds(true)
        .region(source.offsetByCodePoints(0, offset), source.length());
  }

  private static WeirException refusal(String reason, String remedy) {
    return Errors.CONFIGURATION_INVALID.because(reason).with(ErrorField.REMEDY, remedy);
  }
}
