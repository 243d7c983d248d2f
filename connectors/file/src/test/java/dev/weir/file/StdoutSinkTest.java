package dev.weir.file;

import static dev.weir.file.Brackets.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.error.FailureClass;
import dev.weir.api.sink.Batching;
import dev.weir.api.type.Row;
import dev.weir.testkit.DrivenSink;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

final class StdoutSinkTest {
  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

  private static DrivenSink<Row> open(OutputStream out) {
    PrintStream stream = new PrintStream(new BufferedOutputStream(out), false, UTF_8);
    StdoutSink sink = new StdoutSink(new Brackets(), Batching.DEFAULT, () -> stream);
    return new DrivenSink<>(sink, Row.class, Path.of("unused"));
  }

  @Test
  @Tag("at-least-once")
  void eachBatchIsFlushedAndTheClosingComesLast() {
    try (DrivenSink<Row> sink = open(printed)) {
      sink.deliver(rows("1", "2"));
      assertThat(printed.toString(UTF_8)).isEqualTo("[(1,2)");
      sink.deliver(rows("3"));
    }
    assertThat(printed.toString(UTF_8)).isEqualTo("[(1,2),(3)]");
  }

  @Test
  void aRunWithoutRowsPrintsNothing() {
    open(printed).close();

    assertThat(printed.size()).isZero();
  }

  @Test
  @Tag("at-least-once")
  void aClosedPipeIsFatalAndAcknowledgesNothing() throws IOException {
    Pipe pipe = Pipe.open();
    try (OutputStream out = Channels.newOutputStream(pipe.sink());
        DrivenSink<Row> sink = open(out)) {
      sink.deliver(rows("1"));
      pipe.source().close();

      assertThatThrownBy(() -> sink.deliver(rows("2")))
          .hasMessageStartingWith("stdout.stream.closed");
      assertThat(FileErrors.STDOUT_CLOSED.failureClass()).isEqualTo(FailureClass.FATAL);
    }
  }
}
