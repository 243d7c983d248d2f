package dev.weir.benchmarks.weir;

import dev.weir.Pipeline;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Source;
import dev.weir.avro.Avro;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One row for each flat message. */
final class PageViewPipeline {
  record PageView(
      long viewId,
      long userId,
      String url,
      @Nullable String referrer,
      String userAgent,
      String country,
      int status,
      double loadSeconds,
      long viewedAtMs) {
    Row toRow() {
      Instant viewedAt = Instant.ofEpochMilli(viewedAtMs);
      return new Row(
          viewId, userId, url, referrer, userAgent, country, status, loadSeconds, viewedAt);
    }
  }

  record Row(
      long viewId,
      long userId,
      String url,
      @Nullable String referrer,
      String userAgent,
      String country,
      int status,
      double loadSeconds,
      Instant viewedAt) {}

  private PageViewPipeline() {}

  static Pipeline<Row> of(Source kafka, String registryUrl, Sink clickHouse) {
    return Pipeline.named("page-views")
        .from(kafka, Avro.confluent(registryUrl, PageView.class))
        .chain((views, _) -> views.map(PageView::toRow))
        .to(clickHouse, Row.class);
  }
}
