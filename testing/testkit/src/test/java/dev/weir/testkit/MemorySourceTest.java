package dev.weir.testkit;

import dev.weir.api.source.Source;
import java.util.List;

final class MemorySourceTest extends SourceContract {
  @Override
  protected Source sourceOf(List<String> payloads) {
    return new MemorySource(1).add(0, payloads).end();
  }
}
