package dev.weir.api.config;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Describes one key of a settings record, for the JSON Schema and the reference. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Setting {
  /** One or two sentences. */
  String value();

  /** Whether the number is a size in bytes, which a file may write as {@code 512MiB}. */
  boolean size() default false;
}
