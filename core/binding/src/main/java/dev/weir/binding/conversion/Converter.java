package dev.weir.binding.conversion;

/** Converts one value that is not null, or throws a record error. */
@FunctionalInterface
public interface Converter {
  /** {@code depth} is how many lists, maps and structs enclose the value. */
  Object convert(Object value, int depth);
}
