package dev.weir.steps.expression;

import dev.weir.binding.conversion.ConversionErrors;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;

/** Adding and subtracting times and durations. */
final class TimeArithmetic {
  private TimeArithmetic() {}

  static Instant add(Instant time, Duration duration) {
    return Times.inRange(time.plus(duration));
  }

  static Instant add(Duration duration, Instant time) {
    return add(time, duration);
  }

  static Duration add(Duration left, Duration right) {
    return Times.inRange(left.plus(right));
  }

  static LocalDateTime add(LocalDateTime time, Duration duration) {
    return time.plus(duration);
  }

  static LocalDate add(LocalDate date, Duration duration) {
    if (!duration.equals(Duration.ofDays(duration.toDays()))) {
      throw ConversionErrors.invalid(duration, "a date moves by whole days");
    }
    return date.plusDays(duration.toDays());
  }

  /** Passing midnight is an error. */
  static LocalTime add(LocalTime time, Duration duration) {
    return LocalTime.ofNanoOfDay(Math.addExact(time.toNanoOfDay(), duration.toNanos()));
  }

  static Instant subtract(Instant time, Duration duration) {
    return add(time, duration.negated());
  }

  static Duration subtract(Duration left, Duration right) {
    return add(left, right.negated());
  }

  static LocalDateTime subtract(LocalDateTime time, Duration duration) {
    return add(time, duration.negated());
  }

  static LocalDate subtract(LocalDate date, Duration duration) {
    return add(date, duration.negated());
  }

  static LocalTime subtract(LocalTime time, Duration duration) {
    return add(time, duration.negated());
  }

  static Duration subtract(Instant end, Instant start) {
    return Duration.between(start, end);
  }

  static Duration subtract(LocalDateTime end, LocalDateTime start) {
    return Duration.between(start, end);
  }

  static Duration subtract(LocalDate end, LocalDate start) {
    return Duration.ofDays(end.toEpochDay() - start.toEpochDay());
  }

  static Duration subtract(LocalTime end, LocalTime start) {
    return Duration.between(start, end);
  }
}
