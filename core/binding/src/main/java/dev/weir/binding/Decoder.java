package dev.weir.binding;

/** Builds one record from a format's cursor. Bad data is a record error that names the field. */
@FunctionalInterface
public interface Decoder<C, T> {
  T decode(C cursor);
}
