package dev.weir.api.error;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** What leads to the failure that a constant of an {@link ErrorCatalog} describes. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface Cause {
  /** A sentence or two of plain text, for {@code weir explain} and the reference page. */
  String value();
}
