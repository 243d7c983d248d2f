package dev.weir.replay.run;

import dev.weir.api.Settings;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.report.ExitReport;
import dev.weir.api.sink.Sink;
import dev.weir.engine.plan.Plan;
import dev.weir.replay.DamagedRecords;
import dev.weir.replay.ErrorFilter;
import dev.weir.replay.ErrorPage;
import dev.weir.replay.ErrorSummary;
import dev.weir.replay.ReplayReport;
import dev.weir.replay.ReplayRequest;
import dev.weir.replay.StoredErrors;
import dev.weir.replay.store.ErrorLog;
import dev.weir.replay.store.ErrorLogWriter;
import dev.weir.toolkit.store.ErrorStore;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Answers queries from an {@link ErrorLog}, and runs replays and purges under its locks. */
public final class ReplayableErrors implements StoredErrors {
  private final Plan<?, ?> plan;
  private final ErrorLog log;
  private final Function<Path, ErrorStore.Lock> folderLocks;
  private final Function<Plan<?, ?>, ExitReport> runner;

  /**
   * @param destinations the error destination, and then the files for the records that it rejects
   * @param folderLocks locks a folder against all processes, or throws {@link Errors#STATE_LOCKED}
   * @param runner runs the engine until it ends. An interrupt stops the run, and stays set.
   */
  public ReplayableErrors(
      Plan<?, ?> plan,
      List<Sink> destinations,
      Function<Path, ErrorStore.Lock> folderLocks,
      Function<Plan<?, ?>, ExitReport> runner) {
    this.plan = plan;
    this.log = new ErrorLog(plan.name(), destinations);
    this.folderLocks = folderLocks;
    this.runner = runner;
  }

  @Override
  public long count(ErrorFilter filter) {
    return log.select(filter).size();
  }

  @Override
  public DamagedRecords damage() {
    return log.damage();
  }

  @Override
  public ErrorSummary summary(ErrorFilter filter) {
    return queryIntact(filter, ErrorLog.Selection::summary);
  }

  @Override
  public ErrorPage page(
      ErrorFilter filter,
      ErrorPage.Order order,
      long offset,
      int size,
      UnaryOperator<ErrorRecord> truncate) {
    Settings.require(offset >= 0, "offset", "must not be negative");
    Settings.require(size >= 0 && size <= ErrorPage.MAX_SIZE, "limit", "must be from 0 to 1,000");
    return queryIntact(filter, chosen -> chosen.page(order, offset, size, truncate));
  }

  @Override
  public Stream<ErrorRecord> list(ErrorFilter filter) {
    return log.select(filter).records();
  }

  @Override
  public long purge(ErrorFilter filter) {
    return withWriter(
        writer -> {
          ErrorLog.Selection chosen = log.select(filter);
          // Reading each record finds the damaged ones, which a purge keeps.
          int[] intact = chosen.entries().filter(entry -> chosen.read(entry) != null).toArray();
          writer.purge(Arrays.stream(intact).mapToObj(chosen::version));
          deleteResolvedUnlessRunning();
          return intact.length;
        });
  }

  @Override
  public ReplayReport replay(ReplayRequest request) {
    return request.dryRun()
        ? new Replay(plan, runner, log, request).run(null)
        : withWriter(writer -> new Replay(plan, runner, log, request).run(writer));
  }

  @Override
  public void close() {
    log.close();
  }

  /** Repeats the query whenever it finds a damaged record, so that the counts leave that out. */
  private <T> T queryIntact(ErrorFilter filter, Function<ErrorLog.Selection, T> query) {
    while (true) {
      ErrorLog.Selection chosen = log.select(filter);
      DamagedRecords known = log.damage();
      T result = query.apply(chosen);
      if (log.damage().equals(known)) {
        return result;
      }
    }
  }

  /** Locks out other replays and purges while the action runs. */
  private <T> T withWriter(Function<ErrorLogWriter, T> action) {
    ReplayContext context = ReplayContext.of(plan);
    try (ErrorStore.Lock _ = folderLocks.apply(context.stateDirectory());
        ErrorLogWriter writer = log.openWriter(context)) {
      return action.apply(writer);
    }
  }

  /** A run could be about to append to a file that is being deleted. */
  private void deleteResolvedUnlessRunning() {
    try (ErrorStore.Lock _ = folderLocks.apply(plan.stateDirectory())) {
      log.deleteResolved();
    } catch (WeirException e) {
      if (!e.descriptor().equals(Errors.STATE_LOCKED)) {
        throw e;
      }
    }
  }
}
