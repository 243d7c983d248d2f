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
  private static final int MAX_LENGTH = 30;

  private static final long FIRST_SECOND = -62_135_596_800L;
  private static final long LAST_SECOND = 253_402_300_799L;

  private IsoText() {}

  public static boolean covers(Instant at) {
    return at.getEpochSecond() >= FIRST_SECOND && at.getEpochSecond() <= LAST_SECOND;
  }

  public static boolean covers(LocalDate date) {
    return date.getYear() >= 1 && date.getYear() <= 9999;
  }

  static String of(Instant at) {
    byte[] bytes = new byte[MAX_LENGTH];
    return new String(bytes, 0, write(at, bytes, 0), ISO_8859_1);
  }

  /** Like the methods below, returns the position after what it wrote. */
  private static int write(Instant at, byte[] bytes, int position) {
    int end = write(LocalDateTime.ofInstant(at, ZoneOffset.UTC), bytes, position);
    bytes[end] = 'Z';
    return end + 1;
  }

  private static int write(LocalDateTime time, byte[] bytes, int position) {
    int end = write(time.toLocalDate(), bytes, position);
    end = part('T', time.getHour(), 2, bytes, end);
    end = part(':', time.getMinute(), 2, bytes, end);
    end = part(':', time.getSecond(), 2, bytes, end);
    int fraction = time.getNano();
    int width = 9;
    for (; width > 0 && fraction % 1_000 == 0; width -= 3) {
      fraction /= 1_000;
    }
    return width == 0 ? end : part('.', fraction, width, bytes, end);
  }

  private static int write(LocalDate date, byte[] bytes, int position) {
    int end = digits(date.getYear(), 4, bytes, position);
    end = part('-', date.getMonthValue(), 2, bytes, end);
    return part('-', date.getDayOfMonth(), 2, bytes, end);
  }

  /** Exactly {@code width} digits of a number that is not negative. */
  private static int digits(long value, int width, byte[] bytes, int position) {
    long rest = value;
    for (int i = position + width - 1; i >= position; i--) {
      bytes[i] = (byte) ('0' + rest % 10);
      rest /= 10;
    }
    return position + width;
  }

  private static int part(char separator, int value, int width, byte[] bytes, int position) {
    bytes[position] = (byte) separator;
    return digits(value, width, bytes, position + 1);
  }
}
