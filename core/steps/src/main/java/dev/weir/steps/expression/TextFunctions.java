package dev.weir.steps.expression;

import com.google.re2j.Pattern;
import dev.weir.binding.conversion.ConversionErrors;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** CEL's functions of text, with its string extension. Positions count code points. */
final class TextFunctions {
  private static final int CASE_BIT = 'a' - 'A';

  private TextFunctions() {}

  static long size(String text) {
    return text.codePointCount(0, text.length());
  }

  static long size(byte[] bytes) {
    return bytes.length;
  }

  static long size(List<?> list) {
    return list.size();
  }

  static long size(Map<?, ?> map) {
    return map.size();
  }

  static boolean contains(String text, String part) {
    return text.contains(part);
  }

  static boolean startsWith(String text, String part) {
    return text.startsWith(part);
  }

  static boolean endsWith(String text, String part) {
    return text.endsWith(part);
  }

  static boolean matches(String text, Pattern pattern) {
    return pattern.matcher(text).find();
  }

  static String charAt(String text, long position) {
    int start = offset(text, position);
    return start == text.length() ? "" : Character.toString(text.codePointAt(start));
  }

  static long indexOf(String text, String part) {
    return position(text, text.indexOf(part));
  }

  static long indexOf(String text, String part, long from) {
    return position(text, text.indexOf(part, offset(text, from)));
  }

  static long lastIndexOf(String text, String part) {
    return position(text, text.lastIndexOf(part));
  }

  static long lastIndexOf(String text, String part, long from) {
    return position(text, text.lastIndexOf(part, offset(text, from)));
  }

  static String substring(String text, long start) {
    return text.substring(offset(text, start));
  }

  static String substring(String text, long start, long end) {
    if (start > end) {
      throw ConversionErrors.invalid(start, "the substring starts after its end");
    }
    return text.substring(offset(text, start), offset(text, end));
  }

  static String lowerAscii(String text) {
    return flipCase(text, 'A', 'Z');
  }

  static String upperAscii(String text) {
    return flipCase(text, 'a', 'z');
  }

  static String reverse(String text) {
    return new StringBuilder(text).reverse().toString();
  }

  static String trim(String text) {
    int start = 0;
    int end = text.length();
    while (start < end && isSpace(text.charAt(start))) {
      start++;
    }
    while (start < end && isSpace(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(start, end);
  }

  static String replace(String text, String part, String replacement) {
    return replace(text, part, replacement, -1);
  }

  /** An empty part is found before each character, and at the end. */
  static String replace(String text, String part, String replacement, long limit) {
    StringBuilder result = new StringBuilder();
    int copied = 0;
    int found = text.indexOf(part);
    for (long count = 0; found >= 0 && count != limit; count++) {
      EvaluationLimits.requireLength((long) result.length() + replacement.length());
      result.append(text, copied, found).append(replacement);
      copied = found + part.length();
      if (part.isEmpty()) {
        found = copied == text.length() ? -1 : text.offsetByCodePoints(copied, 1);
      } else {
        found = text.indexOf(part, copied);
      }
    }
    return result.append(text, copied, text.length()).toString();
  }

  static List<String> split(String text, String separator) {
    return split(text, separator, -1);
  }

  /** An empty separator splits into characters. */
  static List<String> split(String text, String separator, long limit) {
    if (limit == 0 || (text.isEmpty() && separator.isEmpty() && limit != 1)) {
      return List.of();
    }
    List<String> parts = new ArrayList<>();
    int start = 0;
    while (parts.size() + 1 != limit) {
      int end =
          separator.isEmpty() ? text.offsetByCodePoints(start, 1) : text.indexOf(separator, start);
      if (end < 0 || end == text.length()) {
        break;
      }
      EvaluationLimits.requireElements(parts.size() + 2L);
      parts.add(text.substring(start, end));
      start = end + separator.length();
    }
    parts.add(text.substring(start));
    return Collections.unmodifiableList(parts);
  }

  static String join(List<?> texts) {
    return join(texts, "");
  }

  static String join(List<?> texts, String separator) {
    StringJoiner joined = new StringJoiner(separator);
    for (Object element : texts) {
      if (!(element instanceof String text)) {
        throw Failures.expected("a string", element, null);
      }
      EvaluationLimits.requireLength(joined.add(text).length());
    }
    return joined.toString();
  }

  private static String flipCase(String text, char first, char last) {
    char[] characters = text.toCharArray();
    for (int i = 0; i < characters.length; i++) {
      if (characters[i] >= first && characters[i] <= last) {
        characters[i] = (char) (characters[i] ^ CASE_BIT);
      }
    }
    return new String(characters);
  }

  /** Unicode's White_Space, which unlike Java's has the no-break spaces. */
  private static boolean isSpace(char c) {
    return (c >= '\t' && c <= '\r') || c == 0x85 || Character.isSpaceChar(c);
  }

  private static int offset(String text, long position) {
    if (position < 0 || position > size(text)) {
      throw ConversionErrors.invalid(position, "the position is outside the string");
    }
    return text.offsetByCodePoints(0, (int) position);
  }

  private static long position(String text, int offset) {
    return offset < 0 ? -1 : text.codePointCount(0, offset);
  }
}
