package dev.weir.acceptance.fusion;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.sink.encoded.ByteSink;
import dev.weir.api.sink.encoded.EncodedBlock;
import dev.weir.json.Json;
import java.util.ArrayList;
import java.util.List;

/** Keeps the lines that a file would have, with a character for each byte. */
final class JsonLinesSink implements ByteSink, ByteSink.Writer {
  private final List<String> lines = new ArrayList<>();

  synchronized List<String> lines() {
    return List.copyOf(lines);
  }

  @Override
  public RowFormat format() {
    return Json.linesWriter();
  }

  @Override
  public Writer open(SinkContext context) {
    return this;
  }

  @Override
  public String description() {
    return "recording";
  }

  @Override
  public boolean rejectsRows() {
    return false;
  }

  @Override
  public synchronized WriteResult write(EncodedBlock block, String token) {
    new String(block.toFile(), ISO_8859_1).lines().forEach(lines::add);
    return WriteResult.WRITTEN;
  }
}
