package dev.weir.api.config;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives a source, sink or format a key in pipeline files. The annotation processor {@code
 * weir-processor} generates its factory, its service entry and the builder of its settings.
 *
 * <p>It goes on a settings record that is itself the connector, or on a constructor or static
 * method that makes the connector. Those may not be private, and take any of these parameters:
 *
 * <ul>
 *   <li>the settings record, unless the connector has no settings;
 *   <li>for a source or sink, a {@link dev.weir.api.factory.FactoryContext}, and a {@code
 *       RowFormat}, which is the writer of JSON Lines;
 *   <li>for a format's writer, a {@code String}: the file extension by which the format was chosen,
 *       or empty if the pipeline file names the format.
 * </ul>
 *
 * <p>The type that is made decides the kind: {@code Source}, {@code Sink}, {@code Format} (reads)
 * or {@code RowFormat} (writes). The reader and the writer of a format share a key and a record.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.CONSTRUCTOR, ElementType.METHOD})
public @interface Connector {
  /** The key, in snake case, such as {@code kafka}. With several, each names the same connector. */
  String[] value();

  /** For a format, the extensions of its files, without the dot. By default, its key. */
  String[] fileExtensions() default {};
}
