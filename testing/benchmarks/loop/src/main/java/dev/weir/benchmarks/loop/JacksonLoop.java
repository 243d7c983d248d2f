package dev.weir.benchmarks.loop;

import java.io.IOException;

/** Drains a topic of JSON page views, binding each to a record with Jackson databind. */
public final class JacksonLoop {
  private JacksonLoop() {}

  public static void main(String[] arguments) throws IOException {
    Drain.run(
        Job.of(arguments),
        out ->
            value ->
                JsonPageView.read(
                        value.array(), value.arrayOffset() + value.position(), value.remaining())
                    .encode(out));
  }
}
