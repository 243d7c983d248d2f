package dev.weir.fuzz;

import static dev.weir.fuzz.Oracle.CONFIGURATION;
import static dev.weir.fuzz.Oracle.RECORD;
import static dev.weir.fuzz.Oracle.SCHEMA;

import dev.weir.api.format.Format;
import dev.weir.api.format.FormatReader;
import dev.weir.api.format.InputSchema;
import dev.weir.api.source.Framing;
import dev.weir.api.source.Framing.Frame;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Payload;
import dev.weir.api.source.Preamble;
import dev.weir.api.type.Row;
import dev.weir.binding.Binder;
import dev.weir.binding.Decoder;
import dev.weir.binding.Shape;
import dev.weir.testkit.TestContext;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/**
 * Frames and decodes bytes as a source and a worker do. The lists hold null for a record that fails
 * to decode.
 */
public final class FormatDriver<C> {
  public static final TestContext CONTEXT = new TestContext(Path.of("unused"));
  public static final Lane LANE = new Lane("topic", "0");

  /** The most that are read: a few bytes can hold millions of values that take no bytes. */
  private static final int MAX_RECORDS = 200;

  private final FormatReader<C> reader;
  private final Map<InputSchema<C>, Decoder<C, Row>> decoders = new WeakHashMap<>();

  private record Framed(Lane lane, ByteBuffer value, long offset, long line, Preamble preamble)
      implements Payload {}

  public FormatDriver(FormatReader<C> reader) {
    this.reader = reader;
  }

  public static FormatDriver<?> of(Format format) {
    return new FormatDriver<>(format.open(List.of(), CONTEXT));
  }

  /** The bytes lie at the very end of a larger array, so that a read past them throws. */
  public List<Row> message(byte[] bytes, Oracle oracle) throws IOException {
    ByteBuffer value = ByteBuffer.allocate(7 + bytes.length).put(7, bytes);
    return records(
        new Frame(value.slice(3, 4 + bytes.length).position(4), 0, 0, null, null), oracle);
  }

  /** Also requires the same frames however the bytes arrive, and from a checkpoint on. */
  public List<Row> stream(Framing framing, byte[] bytes, Oracle oracle) throws IOException {
    List<Frame> frames = frames(framing, new ByteArrayInputStream(bytes), 0, oracle);
    requireSame(frames(framing, Inputs.trickle(bytes), 0, new Oracle()), frames);
    if (!frames.isEmpty() && frames.size() < MAX_RECORDS) {
      List<Frame> rest = frames.subList(frames.size() / 2, frames.size());
      long offset = rest.getFirst().offset();
      requireSame(frames(framing, new ByteArrayInputStream(bytes), offset, new Oracle()), rest);
    }
    List<Row> rows = new ArrayList<>();
    for (Frame frame : frames) {
      rows.addAll(records(frame, oracle));
    }
    return rows;
  }

  public List<Row> records(Frame frame, Oracle oracle) throws IOException {
    List<Row> rows = new ArrayList<>();
    // A file's header that cannot be used stops the pipeline, and a message's does not.
    String ofHeader = frame.preamble() == null ? RECORD : CONFIGURATION;
    Decoder<C, Row> decoder = oracle.attempt(() -> begin(frame), RECORD, SCHEMA, ofHeader);
    do {
      rows.add(decoder == null ? null : oracle.attempt(() -> decode(decoder), RECORD));
      Oracle.requireStorable(rows.getLast());
    } while (decoder != null && rows.size() < MAX_RECORDS && reader.nextRecord());
    return rows;
  }

  private Decoder<C, Row> begin(Frame frame) {
    if (frame.defect() != null) {
      throw frame.defect();
    }
    Payload payload =
        new Framed(LANE, frame.bytes(), frame.offset(), frame.line(), frame.preamble());
    InputSchema<C> schema;
    while ((schema = reader.begin(payload)) == null) {
      LockSupport.parkNanos(10_000);
    }
    return decoders.computeIfAbsent(
        schema, found -> Binder.decoder(found.root(), Shape.of(Row.class)));
  }

  private Row decode(Decoder<C, Row> decoder) {
    Row row = decoder.decode(reader.cursor());
    reader.end();
    return row;
  }

  private static List<Frame> frames(Framing framing, InputStream in, long offset, Oracle oracle)
      throws IOException {
    Framing.Framer framer = framing.open(in, offset);
    List<Frame> frames = new ArrayList<>();
    Frame frame;
    while (frames.size() < MAX_RECORDS && (frame = oracle.attempt(framer::next, RECORD)) != null) {
      if (!frames.isEmpty() && frame.offset() <= frames.getLast().offset()) {
        throw new AssertionError("The offset does not grow: " + frame);
      }
      frames.add(frame);
    }
    return frames;
  }

  private static void requireSame(List<Frame> actual, List<Frame> expected) {
    Function<Frame, Object> facts =
        frame -> List.of(frame.bytes(), frame.offset(), frame.line(), frame.defect() == null);
    Oracle.requireSame(actual.stream().map(facts).toList(), expected.stream().map(facts).toList());
  }
}
