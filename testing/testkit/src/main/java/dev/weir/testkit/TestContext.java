package dev.weir.testkit;

import static java.util.Objects.requireNonNull;

import dev.weir.api.Metrics;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.source.Framing;
import dev.weir.api.source.SourceContext;
import dev.weir.api.type.Type;
import dev.weir.engine.errors.ErrorTable;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The context for a connector that a test drives by hand. */
public final class TestContext implements SourceContext, SinkContext {
  private final Path stateDirectory;
  private final Map<Series, Double> metrics = new ConcurrentHashMap<>();
  private int workers = 1;
  private Type.Struct recordType = Type.Struct.OPEN;
  private @Nullable Framing framing;
  private boolean isPreview;
  private boolean isCheck;
  private boolean isChangeStream;

  public TestContext(Path stateDirectory) {
    this.stateDirectory = stateDirectory;
  }

  public TestContext withWorkers(int count) {
    workers = count;
    return this;
  }

  public TestContext withRecordType(Type.Struct type) {
    recordType = type;
    return this;
  }

  public TestContext withFraming(Framing formatFraming) {
    framing = formatFraming;
    return this;
  }

  public TestContext asPreview() {
    isPreview = true;
    return this;
  }

  public TestContext asCheck() {
    isCheck = true;
    return this;
  }

  public TestContext asChangeStream() {
    isChangeStream = true;
    return this;
  }

  @Override
  public boolean isChangeStream() {
    return isChangeStream;
  }

  @Override
  public boolean isPreview() {
    return isPreview;
  }

  @Override
  public boolean isCheck() {
    return isCheck;
  }

  @Override
  public boolean isErrorDestination() {
    return recordType.equals(ErrorTable.STRUCT);
  }

  /** The value of a series, or null if there is none. */
  public @Nullable Double metric(String name, Map<String, String> labels) {
    return metrics.get(new Series(name, labels));
  }

  @Override
  public String pipeline() {
    return "test";
  }

  @Override
  public Path stateDirectory() {
    return stateDirectory;
  }

  @Override
  public int workers() {
    return workers;
  }

  @Override
  public long workerBudgetBytes() {
    return 64 << 20;
  }

  @Override
  public Framing framing() {
    return requireNonNull(framing, "This source needs withFraming");
  }

  @Override
  public Type.Struct recordType() {
    return recordType;
  }

  @Override
  public Metrics metrics() {
    return new Metrics() {
      @Override
      public Counter counter(String name, String help, Map<String, String> labels) {
        Series series = new Series(name, labels);
        return amount -> metrics.merge(series, (double) amount, Double::sum);
      }

      @Override
      public Gauge gauge(String name, String help, Map<String, String> labels) {
        Series series = new Series(name, labels);
        return new Gauge() {
          @Override
          public void set(double value) {
            metrics.put(series, value);
          }

          @Override
          public void remove() {
            metrics.remove(series);
          }
        };
      }
    };
  }

  private record Series(String name, Map<String, String> labels) {}
}
