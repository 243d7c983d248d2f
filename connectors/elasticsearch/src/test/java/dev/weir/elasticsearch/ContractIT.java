package dev.weir.elasticsearch;

import dev.weir.api.sink.Sink;
import dev.weir.api.type.Row;
import dev.weir.testkit.SinkContract;
import dev.weir.testservers.SearchServer;
import dev.weir.testservers.SearchServer.Product;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Product.class)
final class ContractIT extends SinkContract {
  private final OnServer on;
  private boolean refusesNegativeIds;

  ContractIT(Product product) {
    on = new OnServer(SearchServer.shared(product));
  }

  @BeforeEach
  void chooseMapping(TestInfo test) {
    refusesNegativeIds = test.getTags().contains("one-bad-row");
  }

  /** Mappings have no constraints, but -1 is no year of an era. */
  @Override
  protected Sink emptySink() {
    if (refusesNegativeIds) {
      on.create("{'mappings': {'properties': {'id': {'type': 'date', 'format': 'y'}}}}");
    }
    return OnServer.sink(on.settings());
  }

  @Override
  protected List<Row> stored() {
    return on.documents();
  }

  @Override
  protected boolean deduplicates() {
    return true;
  }

  @Override
  protected boolean rejects() {
    return true;
  }
}
