package dev.weir.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.tuning.ErrorContent;
import dev.weir.api.tuning.ErrorLimit;
import dev.weir.api.type.Row;
import dev.weir.engine.plan.ErrorHandling;
import dev.weir.engine.plan.Mode;
import dev.weir.json.Json;
import dev.weir.json.JsonSettings;
import dev.weir.simulation.GeneratedPipeline.Operator;
import dev.weir.simulation.GeneratedPipeline.Storage;
import dev.weir.toolkit.request.Answer;
import dev.weir.toolkit.request.ReplySink;
import dev.weir.toolkit.request.Request;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Callers send requests, as over HTTP, until each has an answer. It must come only once the records
 * are durable, and hold that caller's own rows and failures. No request may stop the service.
 */
final class RequestScenario {
  /** An operator's bug would become an error record here, which no expectation could predict. */
  private static final List<Operator> OPERATORS =
      List.of(
          Operator.MAP,
          Operator.FILTER,
          Operator.FLAT_MAP,
          Operator.TRY_MAP,
          Operator.TRY_FILTER,
          Operator.TRY_FLAT_MAP,
          Operator.HOLD,
          Operator.ACCUMULATE);

  private final Function<String, Row> parser = Json.parser(JsonSettings.WIDEST);

  private final World world;
  private final SimulatedPipeline simulated;
  private final RequestSource source;
  private final boolean errorsToOrigin;

  /** By caller, since a queue fails its requests in no fixed order. */
  private final Queue<Call> unsent = new PriorityQueue<>(Comparator.comparingInt(Call::caller));

  private int unanswered;

  private record Call(int caller, List<String> payloads, List<Expectation> expectations) {
    List<Outcome> outcomes() {
      return expectations.stream().flatMap(expectation -> expectation.outcomes.stream()).toList();
    }

    boolean meetsPolicyFail() {
      return expectations.stream().anyMatch(expectation -> !expectation.stops.isEmpty());
    }
  }

  private RequestScenario(World world) {
    this.world = world;
    List<Storage> storages =
        world.anyOf(
            List.of(
                List.of(Storage.REPLY),
                List.of(Storage.APPEND),
                List.of(Storage.APPEND, Storage.REPLY)));
    this.simulated =
        new SimulatedPipeline(world, GeneratedPipeline.random(world, OPERATORS, storages), false);
    this.source = new RequestSource(world.random.nextInt(1, 8));
    this.errorsToOrigin = world.oneIn(3);
    this.unanswered = world.random.nextInt(2, 14);
    IntStream.range(0, unanswered).forEach(caller -> unsent.add(newCall(caller)));
  }

  static void run(World world) {
    new RequestScenario(world).serve();
  }

  private Call newCall(int caller) {
    GeneratedPipeline pipeline = simulated.pipeline();
    List<String> payloads =
        IntStream.range(0, world.random.nextInt(1, 6))
            .mapToObj(index -> IdFormat.randomPayload(world, Outcome.payloadId(caller, index)))
            .toList();
    Call call =
        new Call(
            caller,
            payloads,
            payloads.stream()
                .map(
                    payload ->
                        new Expectation(pipeline, pipeline.targets(), ErrorPolicy.TO_ERROR)
                            .read(payload))
                .toList());
    simulated.deliveries().expect(toBeStored(call));
    return call;
  }

  private void serve() {
    ErrorHandling handling =
        errorsToOrigin
            ? new ErrorHandling(
                ReplySink.origin(),
                false,
                null,
                ErrorContent.BOTH,
                ErrorLimit.DEFAULT,
                simulated.pipeline().defaultPolicy(),
                false)
            : simulated.errorHandling();
    while (unanswered > 0) {
      try {
        WeirException failure =
            simulated
                .run(simulated.plan(Mode.RUN, source, (_, when) -> when, handling), this::afterStep)
                .failure();
        world.require(
            failure == null || failure.failureClass() != FailureClass.RECORD,
            "policy",
            () -> "a request has stopped the service");
      } catch (World.Crash _) {
        world.allowDuplicates();
      } finally {
        source.hangUp();
      }
    }
    simulated.deliveries().requireNoDuplicates();
  }

  private void afterStep() {
    if (unanswered == 0 && !world.isStopping()) {
      world.stop();
    } else if (!unsent.isEmpty() && world.oneIn(4)) {
      send(unsent.element());
    }
  }

  private void send(Call call) {
    Request request = source.trySend(call.payloads);
    if (request == null) {
      return;
    }
    unsent.remove();
    // The future would swallow a failed check, but the world keeps it and throws it later.
    var _ =
        request
            .answer()
            .whenComplete(
                (answer, failure) -> {
                  request.close();
                  if (failure == null) {
                    answered(call, answer);
                  } else {
                    failed(call, (WeirException) failure);
                  }
                });
  }

  private void answered(Call call, Answer answer) {
    unanswered--;
    world.require(!call.meetsPolicyFail(), "policy", () -> call.payloads + " should have failed");
    simulated.deliveries().requireDurable(toBeStored(call), "when its caller is answered");
    List<Outcome> rows = call.outcomes().stream().filter(outcome -> !outcome.isError()).toList();
    world.requireEqual(answer.written(), (long) rows.size(), "no-silent-drop");
    world.requireEqual(
        answer.rows().stream()
            .map(json -> IdFormat.idOf(parser.apply(new String(json, UTF_8))))
            .toList(),
        rows.stream().filter(row -> !isStored(row)).map(Outcome::id).toList(),
        "a caller gets its own records");
    world.requireEqual(
        answer.failures().stream()
            .map(
                failure ->
                    placeOf(IdFormat.idOf(call.payloads.get(failure.index())), failure.stage()))
            .sorted()
            .toList(),
        call.outcomes().stream()
            .filter(Outcome::isError)
            .map(error -> placeOf(error.payload(), error.stage()))
            .sorted()
            .toList(),
        "a caller hears of its own failures");
    world.noteIf(!answer.rows().isEmpty(), Event.RECORDS_RETURNED);
    world.noteIf(errorsToOrigin && !answer.failures().isEmpty(), Event.ERRORS_RETURNED);
  }

  /** A record that a stage has held back is known only to be of the same request. */
  private String placeOf(String payload, String stage) {
    return simulated.pipeline().holdsRecords() ? stage : payload + " at " + stage;
  }

  private void failed(Call call, WeirException failure) {
    if (failure.failureClass() == FailureClass.RETRYABLE) {
      unsent.add(call);
      world.allowDuplicates();
      world.note(Event.REQUEST_SENT_AGAIN);
    } else {
      unanswered--;
      world.require(
          call.meetsPolicyFail(),
          "policy",
          () -> call.payloads + " failed: " + failure.getMessage());
      world.note(Event.REQUEST_FAILED_ALONE);
    }
  }

  private List<Outcome> toBeStored(Call call) {
    return call.outcomes().stream().filter(this::isStored).toList();
  }

  private boolean isStored(Outcome outcome) {
    return outcome.isError() ? !errorsToOrigin : simulated.tables().containsKey(outcome.stage());
  }
}
