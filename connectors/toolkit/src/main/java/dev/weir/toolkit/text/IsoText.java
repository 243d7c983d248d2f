package dev.weir.toolkit.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/**
 * Writes instants of the years 1 to 9999 as {@link Instant#toString} does, without the cost of a
 * formatter.
 */
public final class IsoText {
  private static final byte[] TEMPLATE = "0000-00-00T00:00:00.000000000Z".getBytes(ISO_8859_1);
  private static final int POINT = 19;

  private static final long FIRST_SECOND = -62_135_596_800L;
  private static final long LAST_SECOND = 253_402_300_799L;

  private IsoText() {}

  public static boolean covers(Instant at) {
    return at.getEpochSecond() >= FIRST_SECOND && at.getEpochSecond() <= LAST_SECOND;
  }

  public static boolean covers(LocalDate date) {
    return date.getYear() >= 1 && date.getYear() <= 9999;
  }

  public static String of(Instant at) {
    if (!covers(at)) {
      return at.toString();
    }
    LocalDateTime time = LocalDateTime.ofInstant(at, ZoneOffset.UTC);
    byte[] text = TEMPLATE.clone();
    writeDigits(time.getYear(), text, 0, 4);
    writeDigits(time.getMonthValue(), text, 5, 7);
    writeDigits(time.getDayOfMonth(), text, 8, 10);
    writeDigits(time.getHour(), text, 11, 13);
    writeDigits(time.getMinute(), text, 14, 16);
    writeDigits(time.getSecond(), text, 17, POINT);
    int fraction = time.getNano();
    int width = 9;
    for (; width > 0 && fraction % 1_000 == 0; width -= 3) {
      fraction /= 1_000;
    }
    int end = width == 0 ? POINT : POINT + 1 + width;
    writeDigits(fraction, text, POINT + 1, end);
    text[end] = 'Z';
    return new String(text, 0, end + 1, ISO_8859_1);
  }

  private static void writeDigits(int value, byte[] text, int from, int to) {
    int rest = value;
    for (int i = to - 1; i >= from; i--) {
      text[i] = (byte) ('0' + rest % 10);
      rest /= 10;
    }
  }
}
