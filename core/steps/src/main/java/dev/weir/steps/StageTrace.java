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
  private final WorkerContext context;
  private final List<Row> records = new ArrayList<>();
  private final List<Preview.Failure> failed = new ArrayList<>();
  private final Set<Row> accountedFor = Collections.newSetFromMap(new IdentityHashMap<>());
  private String whyFiltered = "the condition is false";
  private final List<WeirException> faults = new ArrayList<>();
  private @Nullable Row input;
  private int inputs;

  StageTrace(String name, WorkerContext context) {
    this.name = name;
    this.context = context;
  }

  /** Adds the step to the chain. It skips bad records, and records each input's outcome. */
  Chain<Row> observe(Step step, Chain<Row> chain) {
    RequiredFields required = new RequiredFields(step.required());
    Operation recorded =
        switch (step.action().newOperation(context::meta)) {
          case Operation.Keep(var condition) ->
              new Operation.Keep(row -> run(row, required, () -> condition.test(row)));
          case Operation.Change(var transform) ->
              new Operation.Change(row -> run(row, required, () -> transform.apply(row)));
          case Operation.Expand(var transform) ->
              new Operation.Expand(row -> run(row, required, () -> transform.apply(row)));
          case Operation.KeepFirst(var key, int maxKeys) ->
              new Operation.KeepFirst(
                  row -> this.<@Nullable Object>run(row, required, () -> key.apply(row)), maxKeys);
        };
    whyFiltered =
        switch (step.kind()) {
          case EXPLODE -> "the list is empty, null or absent";
          case DEDUPE -> "an earlier record has the same key";
          default -> whyFiltered;
        };
    return recorded.addTo(chain, ErrorPolicy.SKIP).filter(this::passed);
  }

  /** Adds a stage that records which rows match a sink's condition, and passes all rows on. */
  Chain<Row> observe(Predicate<Row> condition, Chain<Row> chain) {
    return chain.inspect(
        row -> {
          begin(row);
          try {
            if (condition.test(row)) {
              passed(row);
            }
          } catch (WeirException failure) {
            failed(row, failure);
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

  private void failed(Row row, WeirException failure) {
    accountedFor.add(row);
    if (!failure.descriptor().equals(Errors.CHECK_FAILED)) {
      faults.add(failure);
    }
    String explanation = failure.explain(ErrorField.Visibility.RECORD_CONTENT);
    failed.add(new Preview.Failure(row, context.meta().line(), failure.code(), explanation));
  }

  private <R extends @Nullable Object> R run(Row row, RequiredFields required, Callable<R> step) {
    begin(row);
    try {
      required.accept(row);
      return step.call();
    } catch (Exception e) {
      WeirException failure = Errors.CHECK_FAILED.wrap(e);
      failed(row, failure);
      throw failure.with(ErrorField.STAGE, name);
    }
  }
}
