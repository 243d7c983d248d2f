package dev.weir.avro;

import dev.weir.api.error.WeirException;
import dev.weir.api.format.Read;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.util.internal.Accessor;
import org.jspecify.annotations.Nullable;

/**
 * The default values of one record. They are encoded once and read like the payload, on a detour of
 * the cursor: so they have their fields' full types, and need no conversions of their own.
 */
final class FieldDefaults {
  private final ByteArrayOutputStream encoded = new ByteArrayOutputStream();
  private final List<Read.Member<AvroCursor>> fields = new ArrayList<>();

  /** Adds the field, unless it has no default or one that is not of its type. */
  boolean tryAdd(Schema.Field field, Supplier<Read.Member<AvroCursor>> member) {
    byte[] value = encode(field);
    if (value == null) {
      return false;
    }
    Read.Member<AvroCursor> added = member.get();
    AvroCursor trial = new AvroCursor();
    trial.enterDefaults(value);
    if (!isReadable(added.read(), trial)) {
      return false;
    }
    encoded.writeBytes(value);
    fields.add(added);
    return true;
  }

  /**
   * Avro takes {@code ""} as the default of a uuid or a decimal. It must not fail good payloads.
   */
  private static boolean isReadable(Read<AvroCursor> node, AvroCursor in) {
    try {
      return switch (node) {
        case Read.Union<AvroCursor>(var branch, var branches) ->
            isReadable(branches.get(branch.applyAsInt(in)), in);
        case Read.OfObject<AvroCursor> leaf -> leaf.read().apply(in) != null;
        default -> true;
      };
    } catch (WeirException notOfItsLogicalType) {
      return false;
    }
  }

  /** The added fields, between the start and the end of the detour. */
  List<Read.Member<AvroCursor>> members() {
    if (fields.isEmpty()) {
      return List.of();
    }
    byte[] bytes = encoded.toByteArray();
    List<Read.Member<AvroCursor>> members = new ArrayList<>(fields);
    members.addFirst(
        new Read.Member<>("<defaults>", new Read.Skip<>(in -> in.enterDefaults(bytes))));
    members.addLast(new Read.Member<>("<payload>", new Read.Skip<>(AvroCursor::leaveDefaults)));
    return members;
  }

  private static byte @Nullable [] encode(Schema.Field field) {
    // Encoding alone would not notice an int that is too large, or a fraction: it would cut them.
    if (!field.hasDefaultValue() || !field.schema().isValidDefault(Accessor.defaultValue(field))) {
      return null;
    }
    // The fast reader would load whatever class a schema names in its "java-class" property.
    GenericData data = new GenericData().setFastReaderEnabled(false);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      new GenericDatumWriter<>(field.schema(), data)
          .write(
              data.getDefaultValue(field), EncoderFactory.get().directBinaryEncoder(bytes, null));
      return bytes.toByteArray();
    } catch (IOException | RuntimeException notOfItsType) {
      return null;
    }
  }
}
