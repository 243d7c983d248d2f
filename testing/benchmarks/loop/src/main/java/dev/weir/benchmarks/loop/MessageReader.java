package dev.weir.benchmarks.loop;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.IdentityHashMap;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Decodes Confluent-framed Avro into a generated record. */
public final class MessageReader<M extends SpecificRecord> {
  private final Class<M> type;
  private final WriterSchemas schemas;
  private final IdentityHashMap<Schema, DatumReader<M>> readers = new IdentityHashMap<>();
  private @Nullable BinaryDecoder decoder;

  public MessageReader(String registry, Class<M> type) {
    this.type = type;
    schemas = new WriterSchemas(registry);
  }

  /** Fills {@code reused} if there is one, and else a new record. */
  public M read(ByteBuffer value, @Nullable M reused) throws IOException {
    DatumReader<M> reader = readers.computeIfAbsent(schemas.read(value), this::newReader);
    int start = value.arrayOffset() + value.position();
    decoder = DecoderFactory.get().binaryDecoder(value.array(), start, value.remaining(), decoder);
    return reader.read(reused, decoder);
  }

  private DatumReader<M> newReader(Schema writer) {
    SpecificData model = SpecificData.getForClass(type);
    return new SpecificDatumReader<>(writer, model.getSchema(type), model);
  }
}
