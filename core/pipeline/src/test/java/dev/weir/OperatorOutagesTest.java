package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.chain.ChainFactory;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.Errors;
import dev.weir.api.report.ErrorRecord;
import java.io.FileNotFoundException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.net.http.HttpTimeoutException;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the JDK throws when an operator's own server is down. */
@Tag("outage-is-not-bad-data")
final class OperatorOutagesTest extends PipelineFixture {
  private final AtomicBoolean hasFailed = new AtomicBoolean();

  static Stream<Exception> outages() {
    return Stream.of(
        new ConnectException(),
        new UnknownHostException(),
        new HttpTimeoutException("slow"),
        new SQLTimeoutException(),
        new SQLException("refused", "08001"),
        new ExecutionException(new TimeoutException()),
        new IllegalStateException(new UncheckedIOException(new SocketTimeoutException())));
  }

  static Stream<Exception> faultsOfTheRecord() {
    return Stream.of(
        new FileNotFoundException(),
        new SQLException("duplicate", "23505"),
        Errors.CHECK_FAILED.causedBy(new UnknownHostException()));
  }

  @ParameterizedTest
  @MethodSource("outages")
  void failureToConnectOrTimeoutIsRetried(Exception thrown) {
    run((items, _) -> items.tryMap(item -> failOnce(item, thrown), ErrorPolicy.TO_ERROR));

    assertThat(sink.column("id")).isEqualTo(ids(0, 3));
    assertThat(storedErrors()).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("faultsOfTheRecord")
  void otherExceptionFollowsThePolicy(Exception thrown) {
    run((items, _) -> items.tryMap(item -> failOnce(item, thrown), ErrorPolicy.TO_ERROR));

    assertThat(sink.column("id")).isEqualTo(ids(1, 3));
    assertThat(storedErrors()).map(ErrorRecord::code).containsExactly("record.check.failed");
  }

  @ParameterizedTest
  @ValueSource(strings = {"map", "flatMap", "tryFilter", "tryFlatMap", "dedupe"})
  void everyOperatorRidesOutAnOutage(String operator) {
    run(
        (items, _) ->
            switch (operator) {
              case "map" -> items.map(this::lookUp);
              case "flatMap" -> items.<Item>flatMap((item, out) -> out.emit(lookUp(item)));
              case "tryFilter" -> items.tryFilter(item -> lookUp(item) != null, ErrorPolicy.SKIP);
              case "tryFlatMap" ->
                  items.tryFlatMap(item -> List.of(lookUp(item)), ErrorPolicy.SKIP);
              default -> items.dedupe(this::lookUp, 10, ErrorPolicy.SKIP);
            });

    assertThat(hasFailed).isTrue();
    assertThat(sink.column("id")).isEqualTo(ids(0, 3));
  }

  private void run(ChainFactory<Item, Item> chain) {
    var pipeline = pipeline(itemSource(3), Item.class).chain(chain).to(sink, Item.class);
    assertThat(finish(pipeline).exitCode()).isZero();
  }

  private Item lookUp(Item item) {
    return failOnce(item, new CompletionException(new ConnectException()));
  }

  private <E extends Exception> Item failOnce(Item item, E thrown) throws E {
    if (!hasFailed.getAndSet(true)) {
      throw thrown;
    }
    return item;
  }
}
