package dev.weir.grpc;

import static dev.weir.grpc.Receiver.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.Pipeline;
import dev.weir.api.Secret;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.Errors;
import dev.weir.api.net.ClientTls;
import dev.weir.api.net.ServerTls;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.testkit.DrivenSink;
import dev.weir.testkit.SinkScript;
import dev.weir.testservers.TestCertificate;
import dev.weir.toolkit.net.ListenAddress;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a call's three statuses say, and what the sink makes of them. */
final class CallsTest {
  private static final Row GOOD = Row.of("id", 1L);
  private static final Row BAD = Row.of("id", "private");

  record Item(int id, @Nullable String note) {}

  @TempDir static Path data;
  @AutoClose private final Receiver receiver = new Receiver();

  @Test
  void aWrongSecretIsRefusedByTheTransport() {
    WeirSinkSettings wrong = receiver.start(data).sender().secret(Secret.of("open")).build();
    StatusRuntimeException refusal =
        catchThrowableOfType(StatusRuntimeException.class, () -> call(wrong, batch(GOOD)));
    assertThat(refusal.getStatus().getCode()).isEqualTo(Status.Code.UNAUTHENTICATED);
    assertThat(refusal.getTrailers().get(PipelineService.CODE))
        .isEqualTo("auth.credentials.invalid");
    assertThatThrownBy(() -> open(wrong)).hasMessageStartingWith("auth.credentials.invalid");
    assertThat(receiver.stored.rows()).isEmpty();
  }

  @Test
  void aCallThatArrivedCanStillCarryAFailure() {
    receiver.start(data);
    assertThat(call(new byte[] {8, 2}).failure())
        .extracting("status", "code")
        .containsExactly("Unsupported", "protocol.version.unsupported");
    assertThat(call(new byte[] {8, 1, 26, 9}).failure())
        .extracting("status", "code")
        .containsExactly("BadRequest", "protocol.body.invalid");
    Row[] tooMany = Collections.nCopies(BatchMessage.MAX_RECORDS + 1, Row.of()).toArray(Row[]::new);
    assertThat(call(batch(tooMany)).failure().code()).isEqualTo("protocol.request.too_large");
    assertThat(call(batch(GOOD))).isEqualTo(new ReceiptMessage(null, 1, Map.of()));
  }

  @Test
  @Tag("safe-output")
  void eachItemHasItsOwnStatusWhichQuotesNoRecord() {
    receiver.stored.always(SinkScript.rejectRows(BAD::equals));
    receiver.start(data);
    MessageBuffer records = new MessageBuffer(0);
    byte[] rows = WireTest.records(GOOD, BAD);
    records.append(rows, 0, rows.length);
    records.bytes(BatchMessage.RECORD, new byte[] {-1});

    ReceiptMessage receipt = call(BatchMessage.encode("", records.toByteArray()));

    assertThat(receipt.failure()).isNull();
    assertThat(receipt.received()).isEqualTo(3);
    assertThat(receipt.items()).containsOnlyKeys(1, 2);
    assertThat(receipt.items().values())
        .extracting("status", "code")
        .containsExactly(
            tuple("BadRequest", "record.sink.rejected"),
            tuple("BadRequest", "record.decode.failed"));
    assertThat(receipt.toString()).contains("stage: decode").doesNotContain("private");
    assertThat(receiver.errors.rows()).hasSize(2);
  }

  @Test
  void aRecordThatTheReceiverKeepsAsAnErrorIsDelivered() {
    receiver.stored.always(SinkScript.rejectRows(BAD::equals));
    try (DrivenSink<Row> sink = open(receiver.start(data).sender().build())) {
      assertThat(sink.deliver(List.of(GOOD, BAD))).isEmpty();
    }
    assertThat(receiver.errors.column("current")).containsExactly(BAD);
  }

  @Test
  void thePolicyFailStopsTheSenderAndNotTheReceiver() {
    receiver.stored.always(SinkScript.rejectRows(BAD::equals));
    try (DrivenSink<Row> sink = open(receiver.start(data, ErrorPolicy.FAIL).sender().build())) {
      assertThatThrownBy(() -> sink.deliver(List.of(BAD)))
          .hasMessageContainingAll("weir.batch.failed", "server_code: record.sink.rejected");
      assertThat(sink.deliver(List.of(GOOD))).isEmpty();
    }
  }

  @Test
  @Tag("one-bad-row")
  void aBatchOverTheLimitIsSplitAndOnlyARecordOverItIsRejected() {
    receiver.settings.maxMessageSize(1 << 10);
    Row large = Row.of("text", "x".repeat(600));
    Row huge = Row.of("text", "x".repeat(5 << 20));
    try (DrivenSink<Row> sink = open(receiver.start(data).sender().build())) {
      assertThat(sink.deliver(List.of(large, large, huge, GOOD))).containsOnlyKeys(2);
    }
    assertThat(receiver.stored.rows()).containsExactly(large, large, GOOD);
  }

  @Test
  @Tag("at-least-once")
  void theAnswerWaitsForTheReceiversSinkAndAResendJoinsTheFirstAttempt() {
    CompletableFuture<Void> release = holdWrites();
    WeirSinkSettings.Builder sender = receiver.start(data).sender();
    try (DrivenSink<Row> patient = open(sender.build());
        DrivenSink<Row> hasty = open(sender.requestTimeout(Duration.ofMillis(200)).build())) {
      Block block = hasty.seal(List.of(GOOD));
      do {
        assertThatThrownBy(() -> hasty.write(block, "token"))
            .hasMessageStartingWith("transport.response.timeout");
      } while (receiver.stored.calls().isEmpty());
      assertThatThrownBy(() -> hasty.write(block, "token"))
          .hasMessageStartingWith("transport.response.timeout");
      release.complete(null);
      assertThat(patient.write(block, "token")).isEqualTo(WriteResult.WRITTEN);
    } finally {
      release.complete(null);
    }
    assertThat(receiver.stored.rows()).containsExactly(GOOD);
  }

  @Test
  @Tag("bounded-memory")
  void aFullReceiverRefusesUntilItHasRoom() {
    CompletableFuture<Void> release = holdWrites();
    receiver.settings.maxRequests(1);
    try (DrivenSink<Row> sink = open(receiver.start(data).sender().build())) {
      CompletableFuture<ReceiptMessage> first =
          CompletableFuture.supplyAsync(() -> call(batch(GOOD)));
      soon().until(() -> !receiver.stored.calls().isEmpty());
      assertThatThrownBy(() -> sink.deliver(List.of(GOOD)))
          .hasMessageContainingAll("transport.admission.queue_saturated", "RESOURCE_EXHAUSTED");
      release.complete(null);
      assertThat(first.join().received()).isOne();
      assertThat(sink.deliver(List.of(GOOD))).isEmpty();
    } finally {
      release.complete(null);
    }
  }

  @Test
  @Tag("outage-is-not-bad-data")
  void aFailureOfTheReceiversSinkIsAnOutageToTheSender() {
    receiver.stored.always(
        _ -> {
          throw Errors.PERMISSION_DENIED.because("no grant");
        });
    try (DrivenSink<Row> sink = open(receiver.start(data).sender().build())) {
      assertThatThrownBy(() -> sink.deliver(List.of(GOOD)))
          .hasMessageStartingWith("transport.connection.failed");
    }
  }

  @Test
  @Tag("exact-values")
  void aJavaRecordIsReadAlikeWhetherOrNotItsNamesAreTheSenders() {
    receiver.start(
        Pipeline.named("typed")
            .from(new WeirSource(receiver.settings.build()), WeirSource.records(Item.class))
            .to(receiver.stored, Item.class)
            .errorsTo(receiver.errors)
            .dataDirectory(data));
    for (String id : List.of("id", "ID")) {
      MessageBuffer records = new MessageBuffer(0);
      addRecord(records, id, 1L, "é\uFFFD");
      addRecord(records, id, "2", null);
      addRecord(records, id, 1L << 40, "a");
      addRecord(records, id, null, "a");
      addRecord(records, id, 1L);
      addRecord(records, id, 1L, "a", "b");

      ReceiptMessage receipt = call(BatchMessage.encode("", records.toByteArray()));

      assertThat(receipt.items()).containsOnlyKeys(2, 3, 4, 5);
      assertThat(receipt.items().values())
          .extracting("code")
          .containsExactly(
              "record.value.invalid",
              "record.field.missing",
              "record.decode.failed",
              "record.decode.failed");
    }
    assertThat(receiver.stored.column("id")).containsExactly(1L, 2L, 1L, 2L);
    assertThat(receiver.stored.column("note")).containsExactly("é\uFFFD", null, "é\uFFFD", null);
  }

  @Test
  void tlsChecksBothSides(@TempDir Path folder) {
    TestCertificate certificate = TestCertificate.create(folder);
    Path pem = certificate.pem();
    Path key = certificate.keyPem();
    receiver.settings.tls(new ServerTls(pem, key, pem));
    WeirSinkSettings.Builder sender = receiver.start(data).sender();

    assertThatThrownBy(() -> open(sender.build())).hasMessageStartingWith("transport.");
    assertThatThrownBy(() -> open(sender.tls(ClientTls.DEFAULT).build()))
        .hasMessageStartingWith("auth.credentials.invalid");
    assertThatThrownBy(() -> open(sender.tls(ClientTls.trusting(pem)).build()))
        .hasMessageStartingWith("transport.");
    try (DrivenSink<Row> sink =
        open(sender.tls(ClientTls.trusting(pem).presenting(pem, key)).build())) {
      assertThat(sink.deliver(List.of(GOOD))).isEmpty();
    }
    assertThat(receiver.stored.rows()).containsExactly(GOOD);
  }

  @Test
  void theConnectTimeoutEndsACallToAServerThatNeverShakesHands() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
      TargetChannel channel =
          new TargetChannel(
              new ListenAddress("127.0.0.1", silent.getLocalPort()),
              receiver.sender().connectTimeout(Duration.ofMillis(100)).build());

      assertThatThrownBy(
              () -> channel.call(PipelineService.DELIVER, batch(GOOD), Duration.ofMinutes(1)))
          .hasMessage("UNAVAILABLE: not connected");
      channel.close();
    }
  }

  /** With a field that a later version might add. */
  private static void addRecord(MessageBuffer out, String id, Object... values) {
    RecordWriter writer = new RecordWriter(out);
    int start = out.begin(BatchMessage.RECORD);
    writer.names(FieldNames.of(List.of(id, "note")), 0);
    for (Object value : values) {
      writer.value(Wire.STRUCT_VALUE, value, 1);
      out.unsigned(9 << 3, 300);
    }
    out.end(start);
  }

  private CompletableFuture<Void> holdWrites() {
    CompletableFuture<Void> release = new CompletableFuture<>();
    receiver.stored.always(
        call -> {
          release.join();
          return SinkScript.ACCEPT.answer(call);
        });
    return release;
  }

  private static DrivenSink<Row> open(WeirSinkSettings settings) {
    return new DrivenSink<>(new WeirSink(settings), Row.class, data);
  }

  private static byte[] batch(Row... rows) {
    return BatchMessage.encode("", WireTest.records(rows));
  }

  private ReceiptMessage call(byte[] message) {
    return call(receiver.sender().build(), message);
  }

  private ReceiptMessage call(WeirSinkSettings settings, byte[] message) {
    TargetChannel channel =
        new TargetChannel(ListenAddress.parse(receiver.address, "targets"), settings);
    try {
      return ReceiptMessage.parse(
          channel.call(PipelineService.DELIVER, message, Duration.ofMinutes(1)));
    } finally {
      channel.close();
    }
  }
}
