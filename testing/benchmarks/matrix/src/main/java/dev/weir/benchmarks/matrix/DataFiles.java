package dev.weir.benchmarks.matrix;

import com.github.luben.zstd.ZstdOutputStream;
import dev.weir.api.format.OutputBuffer;
import dev.weir.api.format.RowFormat;
import dev.weir.avro.Avro;
import dev.weir.avro.AvroSettings;
import dev.weir.csv.Csv;
import dev.weir.json.Json;
import dev.weir.testkit.TestContext;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.zip.GZIPOutputStream;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;

/** Writes the input files, and counts the records in output files. */
final class DataFiles {
  private DataFiles() {}

  /** Writes the job's input file with this extension, unless an earlier job has written it. */
  static Path provide(Job job, String extension) throws IOException {
    Path file = job.input(extension);
    if (Files.exists(file)) {
      return file;
    }
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 16)) {
      switch (extension) {
        case "jsonl" -> writeRows(job, Json.linesWriter(), out);
        case "csv" -> writeRows(job, Csv.writer(), out);
        case "avro" -> writeContainer(job, out);
        case "jsonl.gz" -> compress(job, new GZIPOutputStream(out, 1 << 16));
        case "jsonl.zst" -> compress(job, new ZstdOutputStream(out));
        default -> throw new IllegalArgumentException(extension);
      }
    }
    return file;
  }

  private static void compress(Job job, OutputStream compressor) throws IOException {
    try (compressor) {
      Files.copy(provide(job, "jsonl"), compressor);
    }
  }

  private static void writeRows(Job job, RowFormat format, OutputStream out) throws IOException {
    RowFormat.Layout layout = format.openStream(new TestContext(job.scratch()));
    Iterator<byte[]> rows = encoded(job, layout);
    // A header is known only once a row has been encoded.
    byte[] first = rows.next();
    out.write(layout.opening());
    out.write(first);
    while (rows.hasNext()) {
      out.write(rows.next());
    }
  }

  /** Uncompressed, unlike Weir's own containers, so that it is the cheapest input there is. */
  private static void writeContainer(Job job, OutputStream out) throws IOException {
    String schema = Schemas.avro(job.shape());
    RowFormat values = Avro.writer(AvroSettings.builder().schema(schema).build());
    Iterator<byte[]> rows = encoded(job, values.openMessages("", new TestContext(job.scratch())));
    try (DataFileWriter<Object> container = new DataFileWriter<>(new GenericDatumWriter<>())) {
      container.create(new Schema.Parser().parse(schema), out);
      while (rows.hasNext()) {
        container.appendEncoded(ByteBuffer.wrap(rows.next()));
      }
    }
  }

  private static Iterator<byte[]> encoded(Job job, RowFormat.Encoding encoding) {
    OutputBuffer buffer = new OutputBuffer();
    RowFormat.Encoder encoder = encoding.newEncoder(buffer);
    return job.shape()
        .rows(job.records())
        .map(
            row -> {
              buffer.truncate(0);
              encoder.encode(row);
              return buffer.toByteArray();
            })
        .iterator();
  }

  static long countLines(Path file) throws IOException {
    return countLineFeeds(file, false);
  }

  static long countCsvRows(Path file) throws IOException {
    return countLineFeeds(file, true) - 1;
  }

  private static long countLineFeeds(Path file, boolean onlyOutsideQuotes) throws IOException {
    long count = 0;
    boolean quoted = false;
    for (byte sign : Files.readAllBytes(file)) {
      quoted ^= onlyOutsideQuotes && sign == '"';
      count += sign == '\n' && !quoted ? 1 : 0;
    }
    return count;
  }

  static long countAvroRecords(Path file) throws IOException {
    long count = 0;
    try (var container = new DataFileReader<>(file.toFile(), new GenericDatumReader<>())) {
      for (; container.hasNext(); container.nextBlock()) {
        count += container.getBlockCount();
      }
    }
    return count;
  }
}
