package dev.weir.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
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
import org.jspecify.annotations.Nullable;

/**
 * The default values of one record. They are encoded once, and the cursor switches to those bytes
 * to read them. So they are decoded by the same code as a payload's values.
 */
final class FieldDefaults {
  private final ByteArrayOutputStream encoded = new ByteArrayOutputStream();
  private final List<Read.Member<AvroCursor>> fields = new ArrayList<>();
  private final Schema record;
  private @Nullable JsonNode recordJson;

  FieldDefaults(Schema record) {
    this.record = record;
  }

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

  /** Avro accepts {@code ""} as the default of a uuid or a decimal, which no payload could use. */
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

  /** The added fields, between two members that switch the cursor to the defaults and back. */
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

  /** Encoding alone would silently truncate a fraction, or an int that is too large. */
  private boolean hasValidDefault(Schema.Field field) {
    Schema.Type type = field.schema().getType();
    // The schema's JSON is the only public view of a default as it was written.
    if (recordJson == null) {
      recordJson = Schemas.readJson(record.toString().getBytes(UTF_8));
    }
    JsonNode value = recordJson.path("fields").path(field.pos()).path("default");
    boolean isNonFinite =
        value.isTextual() && (type == Schema.Type.FLOAT || type == Schema.Type.DOUBLE);
    return isNonFinite || field.schema().isValidDefault(value);
  }

  private byte @Nullable [] encode(Schema.Field field) {
    if (!field.hasDefaultValue()) {
      return null;
    }
    // The fast reader would load whatever class a schema names in its "java-class" property.
    GenericData data = new GenericData().setFastReaderEnabled(false);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      if (!hasValidDefault(field)) {
        return null;
      }
      new GenericDatumWriter<>(field.schema(), data)
          .write(
              data.getDefaultValue(field), EncoderFactory.get().directBinaryEncoder(bytes, null));
      return bytes.toByteArray();
    } catch (IOException | RuntimeException notOfItsType) {
      return null;
    }
  }
}
