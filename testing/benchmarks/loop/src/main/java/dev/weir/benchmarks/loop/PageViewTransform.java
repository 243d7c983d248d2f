package dev.weir.benchmarks.loop;

import dev.weir.benchmarks.loop.avro.PageView;
import java.util.function.Consumer;

/** A flat message is its own row. */
final class PageViewTransform implements Transform<PageView, PageView> {
  @Override
  public Class<PageView> messageType() {
    return PageView.class;
  }

  @Override
  public Class<PageView> rowType() {
    return PageView.class;
  }

  @Override
  public void apply(PageView view, Consumer<PageView> out) {
    out.accept(view);
  }

  @Override
  public void encode(PageView view, RowBinary out) {
    out.int64(view.getViewId());
    out.int64(view.getUserId());
    out.string(view.getUrl());
    if (out.present(view.getReferrer())) {
      out.string(view.getReferrer());
    }
    out.string(view.getUserAgent());
    out.string(view.getCountry());
    out.int16(view.getStatus());
    out.float64(view.getLoadSeconds());
    out.int64(view.getViewedAtMs());
  }
}
