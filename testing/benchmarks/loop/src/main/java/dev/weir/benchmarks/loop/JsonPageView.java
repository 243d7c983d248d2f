package dev.weir.benchmarks.loop;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A JSON message, which Jackson databind binds, and which is its own row. */
public record JsonPageView(
    long viewId,
    long userId,
    String url,
    @Nullable String referrer,
    String userAgent,
    String country,
    int status,
    double loadSeconds,
    long viewedAtMs) {
  private static final ObjectReader READER =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
          .build()
          .readerFor(JsonPageView.class);

  public static JsonPageView read(byte[] bytes, int offset, int length) throws IOException {
    return READER.readValue(bytes, offset, length);
  }

  public void encode(RowBinary out) {
    out.int64(viewId);
    out.int64(userId);
    out.string(url);
    if (out.present(referrer)) {
      out.string(requireNonNull(referrer));
    }
    out.string(userAgent);
    out.string(country);
    out.int16(status);
    out.float64(loadSeconds);
    out.int64(viewedAtMs);
  }
}
