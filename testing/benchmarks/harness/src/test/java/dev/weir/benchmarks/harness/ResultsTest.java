package dev.weir.benchmarks.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.benchmarks.harness.Results.Sample;
import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

final class ResultsTest {
  private final Results results = new Results();

  @Test
  void givesMediansAndRatiosAgainstWeir() {
    add(Contender.LOOP, 1, 50, 90, 70, 1000);
    add(Contender.WEIR, 2, 50);
    add(Contender.WEIR, 1, 900, 10, 40);

    assertThat(results.table().replaceAll(" +", " ").lines().skip(2))
        .containsExactly(
            "| flat | weir | 40 | 10 to 900 | 1.00 | 20 | 1.00 | 1.0 | 1,000 |",
            "| flat | weir, 2 workers | 50 | 50 to 50 | 1.25 | 25 | 1.25 | 0.5 | 2,000 |",
            "| flat | loop | 80 | 50 to 1000 | 2.00 | 40 | 2.00 | 1.0 | 1,000 |");
  }

  @Test
  void plotsBarsInProportionWithTheShortestFirst() throws Exception {
    add(Contender.WEIR, 1, 300);
    add(Contender.LOOP, 1, 100);

    NodeList bars =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(new ByteArrayInputStream(Plot.of(results).getBytes(UTF_8)))
            .getElementsByTagName("rect");

    assertThat(
            IntStream.range(0, bars.getLength())
                .mapToObj(index -> ((Element) bars.item(index)).getAttribute("width")))
        .containsExactly("170", "510");
  }

  private void add(Contender contender, int workers, long... nanosPerRow) {
    for (long nanos : nanosPerRow) {
      Sample sample =
          new Sample(
              1000, Duration.ofNanos(nanos * 1000), Duration.ofMillis(1000 / workers), nanos / 2.0);
      results.add(Workload.FLAT, new Variant(contender, workers), sample);
    }
  }
}
