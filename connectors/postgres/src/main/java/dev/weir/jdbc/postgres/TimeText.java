package dev.weir.jdbc.postgres;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;

/**
 * Reads one cell in the server's ISO style, such as {@code 0044-03-15 12:00:00.5+00 BC}, from a
 * session in UTC.
 */
final class TimeText {
  private static final int NANO_DIGITS = 9;

  private final CellCursor cell;
  private int at;

  TimeText(CellCursor cell) {
    this.cell = cell;
  }

  LocalDate date() {
    int year = number();
    boolean beforeChrist = cell.at(cell.length() - 1) == 'C';
    return LocalDate.of(beforeChrist ? 1 - year : year, number(), number());
  }

  LocalTime time() {
    int hour = number();
    if (hour == 24) {
      throw cell.unrepresentable("a time of day ends before 24:00");
    }
    int minute = number();
    int second = number();
    if (cell.at(at - 1) != '.') {
      return LocalTime.of(hour, minute, second);
    }
    int first = at;
    int fraction = number();
    int digits = at - 1 - first;
    return LocalTime.of(hour, minute, second, fraction * Math.powExact(10, NANO_DIGITS - digits));
  }

  LocalDateTime dateTime() {
    return LocalDateTime.of(date(), time());
  }

  Instant instant() {
    return Instant.ofEpochSecond(date().toEpochDay() * 86_400, time().toNanoOfDay());
  }

  /** Reads digits, and the mark after them. */
  private int number() {
    int first = at;
    int value = 0;
    for (byte digit = cell.at(at++); digit >= '0' && digit <= '9'; digit = cell.at(at++)) {
      value = Math.addExact(Math.multiplyExact(value, 10), digit - '0');
    }
    if (at == first + 1) {
      throw cell.unrepresentable("the value is not a finite date or time");
    }
    return value;
  }
}
