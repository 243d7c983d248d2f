package dev.weir.binding;

import static dev.weir.api.type.Type.Simple.ANY;
import static java.util.Objects.requireNonNull;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.Read;
import dev.weir.api.type.Type;
import dev.weir.binding.conversion.Conversion;
import java.util.Map;

/** Chooses how a schema's root is decoded. */
final class Decoders {
  private Decoders() {}

  static <C, T> Decoder<C, T> bind(Read<C> root, Shape<T> shape) {
    Read<C> struct = structOnly(root);
    if (!(struct instanceof Read.OfObject<C>)) {
      return new DecoderGenerator<C>().generate(struct, shape);
    }
    // The format builds the whole value itself, so generated code would save nothing.
    PlainReaders.Typed<C> plain = new PlainReaders<C>().of(struct);
    Conversion conversion = shape.javaType().from(plain.type());
    Class<T> type = shape.type();
    return cursor -> type.cast(conversion.apply(requireNonNull(plain.reader().read(cursor, 0))));
  }

  /** Wraps the schema so that a payload that is not a struct fails to decode. */
  private static <C> Read<C> structOnly(Read<C> root) {
    return switch (root) {
      case Read.OfObject<C>(Type type, var read, var skip) when type == ANY ->
          new Read.OfObject<>(
              type,
              cursor -> {
                if (read.apply(cursor) instanceof Map<?, ?> struct) {
                  return struct;
                }
                throw notAStruct();
              },
              skip);
      case Read.Null<C> _ -> new Read.Failing<>(Decoders::notAStruct);
      case Read.Union<C>(var branch, var branches) ->
          new Read.Union<>(branch, branches.stream().map(Decoders::structOnly).toList());
      default -> root;
    };
  }

  private static WeirException notAStruct() {
    return Errors.DECODE_FAILED.because("the payload is not a struct of named fields");
  }
}
