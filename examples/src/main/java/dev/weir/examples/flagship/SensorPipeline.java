package dev.weir.examples.flagship;

import dev.weir.Pipeline;
import dev.weir.api.chain.Chain;
import dev.weir.api.chain.Emitter;
import dev.weir.api.chain.TextMemo;
import dev.weir.api.chain.WorkerContext;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Source;
import dev.weir.avro.Avro;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The flagship pipeline: one row for each of a batch's events that is worth keeping. */
public final class SensorPipeline {
  private static final double MIN_QUALITY = 0.2;

  record Batch(
      long batchId,
      String sensor,
      @Nullable String region,
      long batchTsMs,
      long sendTsUs,
      List<Event> events) {}

  record Event(
      int seq, String name, String unit, long value, @Nullable Double quality, List<String> tags) {
    boolean isWanted() {
      return !unit.equals("drop") && (quality == null || quality >= MIN_QUALITY);
    }
  }

  /** A row of the table. Its components are matched to the columns by name. */
  public record Row(
      long batchId,
      int eventSeq,
      String sensor,
      String region,
      String nameUpper,
      String unit,
      long value,
      long valueScaled,
      @Nullable Double quality,
      List<String> tags,
      Instant batchTs,
      Instant sendTs) {}

  private SensorPipeline() {}

  /** The pipeline with default settings, ready to be run or tuned further. */
  public static Pipeline<Row> of(Source kafka, String registryUrl, Sink clickHouse) {
    return Pipeline.named("sensors")
        .from(kafka, Avro.confluent(registryUrl, Batch.class))
        .chain(SensorPipeline::stages)
        .to(clickHouse, Row.class);
  }

  private static Chain<Row> stages(Chain<Batch> batches, WorkerContext context) {
    TextMemo<String> upperCase = new TextMemo<>(name -> name.toUpperCase(Locale.ROOT));
    return batches.flatMap((batch, out) -> flatten(batch, upperCase, out));
  }

  private static void flatten(Batch batch, TextMemo<String> upperCase, Emitter<Row> out) {
    String region = Objects.requireNonNullElse(batch.region(), "");
    Instant batchTs = Instant.ofEpochMilli(batch.batchTsMs());
    Instant sendTs = Instant.EPOCH.plus(batch.sendTsUs(), ChronoUnit.MICROS);
    for (Event event : batch.events()) {
      if (event.isWanted()) {
        out.emit(
            new Row(
                batch.batchId(),
                event.seq(),
                batch.sensor(),
                region,
                upperCase.apply(event.name()),
                event.unit(),
                event.value(),
                event.value() * 1000 / (event.seq() + 1),
                event.quality(),
                event.tags(),
                batchTs,
                sendTs));
      }
    }
  }
}
