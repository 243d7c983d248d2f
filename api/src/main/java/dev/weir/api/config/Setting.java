package dev.weir.api.config;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Describes one key of a settings record, for the builder, the JSON Schema and the reference. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Setting {
  /** One or two sentences. */
  String value();

  /**
   * Whether the number counts bytes, so that a file may write {@code 512MiB}. This is implied by a
   * {@link Default} with such a unit, and by a key that ends in {@code _bytes}.
   */
  boolean size() default false;

  /**
   * True if the value does not choose what is read or written, as a page size does not. A source
   * then keeps its position when the value changes, and a sink does not count as new.
   */
  boolean tuning() default false;
}
