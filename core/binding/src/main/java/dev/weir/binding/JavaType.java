package dev.weir.binding;

import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.conversion.ContainerConversions;
import dev.weir.binding.conversion.Conversion;
import dev.weir.binding.conversion.ConversionErrors;
import dev.weir.binding.conversion.JacksonNames;
import dev.weir.binding.conversion.ValueKind;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The Java type that a user's record declares for a value of some {@link Type}. */
sealed interface JavaType
    permits JavaType.Scalar,
        JavaType.Plain,
        JavaType.ListOf,
        JavaType.MapOf,
        JavaType.Enclosing,
        RecordType {

  Type type();

  /** The conversion of a format's plain values into this Java type, boxed if it is primitive. */
  Conversion from(Type source);

  /** The declared class, as generated code sees it: a primitive, or {@code Object}. */
  default Class<?> erased() {
    return Object.class;
  }

  /** The conversion of this Java type's values, boxed, into the plain values of a column. */
  default Conversion to(Type column, boolean dropsUnknown) {
    return Conversion.between(Type.ANY, column, dropsUnknown);
  }

  /** A Java type, and whether it takes null where it is used. */
  record Use(JavaType javaType, boolean nullable) {
    static final Use ANY = new Use(Plain.ANY, true);
  }

  /** A value that has no parts. */
  record Scalar(Class<?> declared, ValueKind kind) implements JavaType {
    @Override
    public Type type() {
      return kind.type();
    }

    @Override
    public Class<?> erased() {
      return declared.isPrimitive() ? declared : Object.class;
    }

    @Override
    public Conversion from(Type source) {
      Conversion plain = Conversion.between(source, type());
      return switch (kind) {
        case BYTE -> plain.then(value -> ((Long) value).byteValue());
        case SHORT -> plain.then(value -> ((Long) value).shortValue());
        case INT -> plain.then(value -> ((Long) value).intValue());
        case CHARACTER -> plain.then(Scalar::toCharacter);
        case ENUM -> plain.then(toConstant());
        case OFFSET_DATE_TIME -> plain.then(value -> inUtc(value).toOffsetDateTime());
        case ZONED_DATE_TIME -> plain.then(Scalar::inUtc);
        default -> plain;
      };
    }

    @Override
    public Conversion to(Type column, boolean dropsUnknown) {
      Conversion plain = Conversion.between(type(), column);
      // A BigInteger may be too large for its own type.
      if (declared == type().valueClass() && kind != ValueKind.BIG_INTEGER) {
        return plain;
      }
      return new Conversion((value, _) -> plain.apply(kind.toPlain(value)));
    }

    private UnaryOperator<Object> toConstant() {
      Map<String, Object> constants = new LinkedHashMap<>();
      for (Object constant : declared.getEnumConstants()) {
        constants.put(JacksonNames.of((Enum<?>) constant), constant);
      }
      return name -> {
        Object constant = constants.get((String) name);
        if (constant == null) {
          throw ConversionErrors.invalid(name, "the text is none of " + constants.keySet());
        }
        return constant;
      };
    }

    private static Object toCharacter(Object text) {
      if (((String) text).length() != 1) {
        throw ConversionErrors.invalid(text, "the text is not one char");
      }
      return ((String) text).charAt(0);
    }

    private static ZonedDateTime inUtc(Object instant) {
      try {
        return ((Instant) instant).atZone(ZoneOffset.UTC);
      } catch (DateTimeException _) {
        throw ConversionErrors.invalid(instant, "the instant is outside the range of a date-time");
      }
    }
  }

  /** {@code Object} or {@link Row}, which hold a format's values unconverted. */
  record Plain(Type type) implements JavaType {
    static final Plain ANY = new Plain(Type.ANY);
    static final Plain ROW = new Plain(Type.Struct.OPEN);

    @Override
    public Conversion from(Type source) {
      if (type == Type.Simple.ANY || source instanceof Type.Struct) {
        return Conversion.IDENTITY;
      }
      Conversion other = Conversion.between(source, type);
      return new Conversion(
          (value, depth) -> value instanceof Row ? value : other.converter().convert(value, depth));
    }
  }

  record ListOf(Use element) implements JavaType {
    @Override
    public Type.ListOf type() {
      return new Type.ListOf(element.javaType.type(), element.nullable);
    }

    @Override
    public Conversion from(Type source) {
      return ContainerConversions.toList(source, type(), element.javaType::from);
    }
  }

  record MapOf(JavaType key, Use value) implements JavaType {
    @Override
    public Type.MapOf type() {
      return new Type.MapOf(key.type(), value.javaType.type(), value.nullable);
    }

    @Override
    public Conversion from(Type source) {
      return ContainerConversions.toMap(source, type(), key::from, value.javaType::from);
    }
  }

  /** A reference to an enclosing record. Its type is {@code any}, as no type is recursive. */
  record Enclosing(RecordType record) implements JavaType {
    @Override
    public Type type() {
      return Type.ANY;
    }

    @Override
    public Conversion from(Type source) {
      if (source != Type.Simple.ANY) {
        return record.from(source);
      }
      // Bind on first use: binding now would recurse for ever.
      return new Conversion((value, depth) -> record.fromAny().converter().convert(value, depth));
    }
  }
}
