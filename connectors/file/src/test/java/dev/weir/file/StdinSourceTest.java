package dev.weir.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.api.source.SourceConnection;
import dev.weir.testkit.DrivenReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

final class StdinSourceTest extends SourceFixture {
  @Test
  void linesComeAsTheyAreWrittenAndACleanRestartCarriesOn() throws IOException {
    Pipe pipe = Pipe.open();
    StdinSource source = new StdinSource(Channels.newInputStream(pipe.source()));
    try (OutputStream out = Channels.newOutputStream(pipe.sink());
        DrivenReader reader = open(source)) {
      assertThat(reader.poll()).isNull();
      out.write("(\ntw".getBytes(UTF_8));
      assertThat(take(reader, 1)).containsExactly("(");
      out.write('o');
    }

    try (DrivenReader reader = open(source)) {
      assertThat(texts(reader.deliverToEnd())).containsExactly("two");
    }
    assertThat(state).isEmptyDirectory();
    pipe.source().close();
  }

  @Test
  void aPeekTakesNothingEvenFromAnArchive() throws IOException {
    byte[] bytes = ArchivesTest.archive("gzip", "one\ntwo\n");
    SourceConnection connection =
        new StdinSource(new ByteArrayInputStream(bytes)).connect(context());

    await().until(() -> connection.firstPayloads().findAny().isPresent());
    try (DrivenReader reader = new DrivenReader(connection, 0)) {
      assertThat(texts(reader.readToEnd())).containsExactly("one", "two");
    }
  }

  @Test
  @Tag("at-least-once")
  void aRestartThatWouldSkipUndeliveredInputFails() {
    StdinSource source = new StdinSource(new ByteArrayInputStream("one\n".getBytes(UTF_8)));
    try (DrivenReader reader = open(source)) {
      reader.nextWithPayloads();
    }

    assertThatThrownBy(() -> open(source)).hasMessageContaining("cannot be read again");
  }
}
