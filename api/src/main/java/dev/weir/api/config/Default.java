package dev.weir.api.config;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** The value of a setting that a pipeline file or a builder leaves out. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Default {
  /**
   * The value as a pipeline file writes it, without quotes: {@code 5s}, {@code 1MiB}, {@code
   * earliest}, {@code [400, 422]} or {@code {max_rows: 500}}. Brackets do not nest. The keys that a
   * nested record's default leaves out keep that record's own defaults. A {@code RowFormat}'s
   * default is the key of a format, such as {@code json}.
   */
  String value();
}
