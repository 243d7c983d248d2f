package dev.weir.avro;

import dev.weir.api.Settings;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.format.OutputBuffer;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.type.Type;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;

/** Writes container files, and messages that are bare or in Confluent's framing. */
record AvroWriter(AvroSettings settings) implements RowFormat {

  @Override
  public Layout openStream(SinkContext context) {
    Settings.require(
        settings.registry() == null, "registry", "an Avro file carries its own schema");
    Schema schema = schema(context);
    byte[] sync = new byte[DataFileConstants.SYNC_SIZE];
    ThreadLocalRandom.current().nextBytes(sync);
    return new Container(Values.of(schema, new byte[0]), sync);
  }

  @Override
  public Encoding openMessages(String topic, SinkContext context) {
    if (settings.registry() == null) {
      Settings.require(
          settings.schema() != null, "format", "Avro messages need a registry or a schema");
      return Values.of(schema(context), new byte[0]);
    }
    String subject = Registry.subjectOf(topic);
    Optional<Registry.Entry> latest = new Registry(settings).latest(subject);
    if (latest.isEmpty()) {
      throw Errors.NOT_FOUND
          .because("the registry has no schema to write with")
          .with(ErrorField.RESOURCE, subject);
    }
    int id = ((SchemaId.Numeric) latest.get().id()).id();
    byte[] prefix = ByteBuffer.allocate(ConfluentReader.PREFIX_BYTES).putInt(1, id).array();
    return Values.of(latest.get().schema(), prefix);
  }

  @Override
  public String fileExtension() {
    return "avro";
  }

  private Schema schema(SinkContext context) {
    return settings.schema() != null
        ? Schemas.parseSetting(settings.schema(), "schema")
        : DerivedSchema.of(context.recordType());
  }

  private static BinaryEncoder encoder(OutputBuffer out) {
    return EncoderFactory.get().directBinaryEncoder(out, null);
  }

  private static UncheckedIOException inMemory(IOException e) {
    return new UncheckedIOException("The bytes are in memory", e);
  }

  /** Encodes each row after a prefix, which is empty or holds the schema id. */
  private record Values(Schema schema, Type.Struct struct, byte[] prefix) implements Encoding {
    static Values of(Schema schema, byte[] prefix) {
      Type type = SchemaWriter.typeOf(schema, 0);
      Settings.require(type instanceof Type.Struct, "schema", "must be a record");
      return new Values(schema, (Type.Struct) type, prefix);
    }

    @Override
    public Encoder newEncoder(OutputBuffer out) {
      BinaryEncoder encoder = encoder(out);
      return row -> {
        out.write(prefix);
        try {
          SchemaWriter.write(row, schema, struct, encoder);
        } catch (IOException e) {
          throw inMemory(e);
        }
      };
    }
  }

  private record Container(Values values, byte[] sync) implements Layout {
    @Override
    public Type.Struct struct() {
      return values.struct();
    }

    @Override
    public Encoder newEncoder(OutputBuffer out) {
      return values.newEncoder(out);
    }

    @Override
    public byte[] opening() {
      OutputBuffer out = new OutputBuffer();
      BinaryEncoder encoder = encoder(out);
      try {
        out.write(DataFileConstants.MAGIC);
        encoder.writeLong(2);
        encoder.writeString(DataFileConstants.SCHEMA);
        encoder.writeString(values.schema.toString());
        encoder.writeString(DataFileConstants.CODEC);
        encoder.writeString(DataFileConstants.DEFLATE_CODEC);
        encoder.writeLong(0);
      } catch (IOException e) {
        throw inMemory(e);
      }
      out.write(sync);
      return out.toByteArray();
    }

    @Override
    public byte[] block(byte[] rows, int count) {
      OutputBuffer compressed = new OutputBuffer();
      OutputBuffer out = new OutputBuffer();
      try (Deflater deflater = new Deflater(Deflater.BEST_SPEED, true);
          DeflaterOutputStream deflating = new DeflaterOutputStream(compressed, deflater)) {
        deflating.write(rows);
        deflating.finish();
        encoder(out).writeLong(count);
        encoder(out).writeBytes(compressed.toByteArray());
      } catch (IOException e) {
        throw inMemory(e);
      }
      out.write(sync);
      return out.toByteArray();
    }
  }
}
