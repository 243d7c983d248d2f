/**
 * How a connector becomes a key in a pipeline file: one settings record, and {@link
 * dev.weir.api.config.Connector}. The factories are generated, and found by {@code ServiceLoader}.
 *
 * <p>Each component of the record is a key, in snake case. One that has no {@link
 * dev.weir.api.config.Default} and is not {@code @Nullable} is required.
 *
 * <p>A component is a {@code String}, {@code Secret}, {@code char}, {@code boolean}, {@code int},
 * {@code long}, {@code double}, {@code BigDecimal}, enum, {@code Duration}, {@code Path} (relative
 * to the file), {@code Charset}, {@code ZoneId}, {@code Type}, {@code RowFormat}, {@code
 * RowFunction}, another settings record, or a {@code List}, {@code Set} or {@code Map} of these.
 *
 * <p>A record {@code X} gets the public builder {@code XBuilder}. If it declares {@code class
 * Builder extends XBuilder} instead, {@code XBuilder} is only the base of that class, which can add
 * methods, use the fields (one for each component), and replace a setter by declaring it.
 */
@NullMarked
package dev.weir.api.config;

import org.jspecify.annotations.NullMarked;
