package dev.weir.benchmarks.loop;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Drains a topic of JSON page views, binding each to a record with Jackson databind. */
public final class JacksonLoop {
  record PageView(
      long viewId,
      long userId,
      String url,
      @Nullable String referrer,
      String userAgent,
      String country,
      int status,
      double loadSeconds,
      long viewedAtMs) {}

  private JacksonLoop() {}

  public static void main(String[] arguments) throws IOException {
    ObjectMapper mapper =
        JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .build();
    ObjectReader reader = mapper.readerFor(PageView.class);
    Drain.run(
        Job.of(arguments),
        out ->
            value ->
                encode(
                    reader.readValue(
                        value.array(), value.arrayOffset() + value.position(), value.remaining()),
                    out));
  }

  private static void encode(PageView view, RowBinary out) {
    out.int64(view.viewId);
    out.int64(view.userId);
    out.string(view.url);
    if (out.present(view.referrer)) {
      out.string(requireNonNull(view.referrer));
    }
    out.string(view.userAgent);
    out.string(view.country);
    out.int16(view.status);
    out.float64(view.loadSeconds);
    out.int64(view.viewedAtMs);
  }
}
