package dev.weir.steps;

import static java.util.Objects.requireNonNull;

import dev.weir.api.chain.Chain;
import dev.weir.api.chain.WorkerContext;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Records the outputs and failures of one stage during a preview. The worker writes it, and the
 * caller reads it after the run.
 */
final class StageTrace {
  /** A preview holds all its records, and one list may explode into millions. */
  private static final int MAX_RECORDS = 10_000;

  private final String name;
  private final List<Row> records = new ArrayList<>();
  private final List<Preview.Failure> failed = new ArrayList<>();
  private final Set<Row> accountedFor = Collections.newSetFromMap(new IdentityHashMap<>());
  private String whyFiltered = "the condition is false";
  private final List<WeirException> faults = new ArrayList<>();
  private @Nullable Row input;
  private int inputs;

  StageTrace(String name) {
    this.name = name;
  }

  /**
   * Adds the step to the chain so that it skips bad records, and records the outcome of each input.
   */
  Chain<Row> observe(Step step, Chain<Row> chain, WorkerContext context) {
    RequiredFields required = new RequiredFields(step.required());
    Recorder recorder = new Recorder(required, context);
    Operation recorded =
        switch (step.action().newOperation(context::meta)) {
          case Operation.Keep(var condition) ->
              new Operation.Keep(row -> recorder.call(row, () -> condition.test(row)));
          case Operation.Change(var transform) ->
              new Operation.Change(row -> recorder.call(row, () -> transform.apply(row)));
          case Operation.Expand(var transform) -> {
            whyFiltered = "the list is empty, null or absent";
            yield new Operation.Expand(row -> recorder.call(row, () -> transform.apply(row)));
          }
          case Operation.KeepFirst(var key, int maxKeys) -> {
            whyFiltered = "an earlier record has the same key";
            yield new Operation.KeepFirst(
                row -> recorder.<@Nullable Object>call(row, () -> key.apply(row)), maxKeys);
          }
        };
    return recorded.addTo(chain, ErrorPolicy.SKIP).filter(this::passed);
  }

  /** Adds a stage that records which rows match a sink's condition, and passes all rows on. */
  Chain<Row> observe(Predicate<Row> condition, Chain<Row> chain, WorkerContext context) {
    return chain.inspect(
        row -> {
          begin(row);
          try {
            if (condition.test(row)) {
              passed(row);
            }
          } catch (WeirException failure) {
            failed(row, failure, context);
          }
        });
  }

  Preview.Stage toStage(List<Row> given, List<UnseenField> unseen) {
    List<Row> filtered = given.stream().filter(row -> !accountedFor.contains(row)).toList();
    return new Preview.Stage(
        name, List.copyOf(records), filtered, whyFiltered, List.copyOf(failed), unseen);
  }

  /**
   * Returns an error if the stage itself seems wrong, because it failed on every record or on a
   * field that no record had. Otherwise returns null. A false {@code check} does not count.
   */
  @Nullable WeirException defect(List<UnseenField> unseen) {
    List<String> lacking = unseen.stream().map(UnseenField::field).toList();
    for (WeirException fault : faults) {
      int field = lacking.indexOf(fault.field(ErrorField.FIELD));
      if (faults.size() == inputs || field >= 0) {
        String nearest = field < 0 ? null : unseen.get(field).nearest();
        return Errors.SCHEMA_MISMATCH
            .because(
                "it fails on %d of the %d records tried: %s"
                    .formatted(faults.size(), inputs, fault.field(ErrorField.REASON)))
            .with(ErrorField.STAGE, name)
            .withPathOf(fault)
            .with(ErrorField.REMEDY, nearest == null ? null : "Did you mean " + nearest + "?")
            .with(ErrorField.REMEDY, fault.field(ErrorField.REMEDY))
            .with(ErrorField.REMEDY, "See the records with weir preview.");
      }
    }
    return null;
  }

  private void begin(Row row) {
    input = row;
    inputs++;
  }

  /** Returns false for a record beyond the limit, which then goes no further. */
  private boolean passed(Row output) {
    accountedFor.add(requireNonNull(input));
    if (records.size() == MAX_RECORDS) {
      return false;
    }
    records.add(output);
    return true;
  }

  private void failed(Row row, WeirException failure, WorkerContext context) {
    accountedFor.add(row);
    if (!failure.descriptor().equals(Errors.CHECK_FAILED)) {
      faults.add(failure);
    }
    String explanation = failure.explain(ErrorField.Visibility.RECORD_CONTENT);
    failed.add(new Preview.Failure(row, context.meta().line(), failure.code(), explanation));
  }

  /** Runs a step's function, and records its failures. */
  private final class Recorder {
    private final RequiredFields required;
    private final WorkerContext context;

    Recorder(RequiredFields required, WorkerContext context) {
      this.required = required;
      this.context = context;
    }

    <R extends @Nullable Object> R call(Row row, Callable<R> function) {
      begin(row);
      try {
        required.accept(row);
        return function.call();
      } catch (Exception e) {
        WeirException failure = Errors.CHECK_FAILED.wrap(e);
        failed(row, failure, context);
        throw failure.with(ErrorField.STAGE, name);
      }
    }
  }
}
