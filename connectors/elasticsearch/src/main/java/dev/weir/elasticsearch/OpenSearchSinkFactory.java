package dev.weir.elasticsearch;

/** The {@code opensearch} sink of a pipeline file. */
public final class OpenSearchSinkFactory extends ElasticsearchSinkFactory {
  @Override
  public String name() {
    return "opensearch";
  }
}
