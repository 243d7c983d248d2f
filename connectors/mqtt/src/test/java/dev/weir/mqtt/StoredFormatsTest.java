package dev.weir.mqtt;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A sample that a released Weir has written. It is never made anew. */
final class StoredFormatsTest {
  @Test
  void sessionOfVersionOneOpensWhole() {
    assertThat(new SessionFile(Path.of("src/test/resources")).load())
        .isEqualTo(
            new SessionFile.Content(
                "alarms-1", true, List.of("house/+/temperature", "$share/weir/küche/#")));
  }
}
