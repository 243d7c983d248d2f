package dev.weir.replay;

import dev.weir.api.Settings;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.sink.Sink;
import dev.weir.engine.plan.Plan;
import dev.weir.file.FileSink;
import dev.weir.toolkit.store.ErrorStore;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The error records of one pipeline that are not yet delivered or purged, each once. It is safe to
 * use while the pipeline runs, here or elsewhere. Thread-safe; every method may block.
 *
 * <p>The first call reads the whole destination, and later ones only what has been added, so a
 * long-lived process keeps one instance.
 */
public final class StoredErrors implements AutoCloseable {
  private final Plan<?, ?> plan;
  private final Archive archive;
  private final Function<Path, FolderLock> locks;
  private final PlanRunner runner;

  /**
   * For {@code Pipeline.storedErrors()}.
   *
   * @param destinations the error destination, and then the files for the records that it rejects
   * @param locks locks a folder, or throws {@link Errors#STATE_LOCKED}
   * @param runner runs the replays
   */
  public StoredErrors(
      Plan<?, ?> plan,
      List<Sink> destinations,
      Function<Path, FolderLock> locks,
      PlanRunner runner) {
    this.runner = runner;
    this.plan = plan;
    this.locks = locks;
    this.archive =
        new Archive(plan.name(), destinations.stream().map(StoredErrors::storeOf).toList());
  }

  /** The sink that writes error records to a destination in the form in which it keeps them. */
  public static Sink sinkOf(Sink destination) {
    return destination instanceof ErrorStore store
        ? store.records(StoredJson.INSTANCE).sink()
        : destination;
  }

  public long count(ErrorFilter filter) {
    return archive.select(filter).size();
  }

  /** What the calls so far have passed over, because it cannot be read. */
  public Damage damage() {
    return archive.damage();
  }

  public ErrorSummary summary(ErrorFilter filter) {
    return withoutDamaged(filter, StoredErrors::summary);
  }

  private static ErrorSummary summary(Archive.Selection chosen) {
    List<ErrorGroup> groups =
        chosen.tally().stream()
            .sorted(Comparator.comparingLong(tally -> -tally.count))
            .limit(ErrorSummary.MAX_GROUPS)
            .flatMap(
                tally ->
                    Stream.ofNullable(chosen.read(tally.latest))
                        .map(example -> group(tally, example)))
            .toList();
    return new ErrorSummary(chosen.size(), groups);
  }

  /**
   * @param offset how many of the chosen records to pass over
   * @param size up to {@link ErrorPage#MAX_SIZE}
   */
  public ErrorPage page(ErrorFilter filter, ErrorPage.Order order, long offset, int size) {
    return page(filter, order, offset, size, UnaryOperator.identity());
  }

  /**
   * A page whose records are each {@code cut} once read, since many large ones may not fit in
   * memory.
   */
  public ErrorPage page(
      ErrorFilter filter,
      ErrorPage.Order order,
      long offset,
      int size,
      UnaryOperator<ErrorRecord> cut) {
    Settings.require(offset >= 0, "offset", "must not be negative");
    Settings.require(size >= 0 && size <= ErrorPage.MAX_SIZE, "limit", "must be from 0 to 1,000");
    return withoutDamaged(filter, chosen -> page(chosen, order, offset, size, cut));
  }

  private static ErrorPage page(
      Archive.Selection chosen,
      ErrorPage.Order order,
      long offset,
      int size,
      UnaryOperator<ErrorRecord> cut) {
    BitSet entries = chosen.entries();
    IntStream ordered =
        order == ErrorPage.Order.OLDEST_FIRST
            ? entries.stream()
            : IntStream.iterate(
                entries.length() - 1, at -> at >= 0, at -> entries.previousSetBit(at - 1));
    return new ErrorPage(
        chosen.size(), chosen.read(ordered.skip(offset).limit(size)).map(cut).toList());
  }

  /** The records in the order in which they were stored, read one at a time. */
  public Stream<ErrorRecord> list(ErrorFilter filter) {
    Archive.Selection chosen = archive.select(filter);
    return chosen.read(chosen.entries().stream());
  }

  public Optional<ErrorRecord> find(String id) {
    return list(ErrorFilter.ALL.withIds(Set.of(id))).findFirst();
  }

  /**
   * Takes records off the list for good, and returns how many. Unless the pipeline is running, it
   * also deletes the error files in which no record is listed any more.
   *
   * @throws WeirException {@link Errors#STATE_LOCKED} during a replay or another purge
   */
  public long purge(ErrorFilter filter) {
    ReplayContext context = ReplayContext.of(plan);
    try (FolderLock _ = locks.apply(context.stateDirectory());
        ArchiveWriter writer = archive.openWriter(context)) {
      // Each is read, so that one that is damaged is found, and kept.
      Archive.Selection chosen = archive.select(filter);
      int[] intact =
          chosen.entries().stream().filter(entry -> chosen.read(entry) != null).toArray();
      Arrays.stream(intact)
          .mapToObj(chosen::version)
          .gather(Gatherers.windowFixed(Resolution.MAX_RECORDS))
          .forEach(
              group ->
                  writer.resolve(
                      Resolution.tokenOf(plan.name(), group), Resolution.State.PURGED, group));
      deleteResolvedUnlessRunning();
      return intact.length;
    }
  }

  /**
   * Sends records through the pipeline as it now is, without the siblings that are delivered. A
   * record that is delivered leaves the list, and one that fails again stays, with its new cause.
   * An interrupt stops the replay once what is under way is delivered, and stays set.
   *
   * @throws WeirException if the destination cannot be read, and {@link Errors#STATE_LOCKED} during
   *     another replay or a purge. What goes wrong later is in the report.
   */
  public ReplayReport replay(ReplayRequest request) {
    if (request.dryRun()) {
      return new Replay(plan, runner, archive, request).run(null);
    }
    ReplayContext context = ReplayContext.of(plan);
    try (FolderLock _ = locks.apply(context.stateDirectory());
        ArchiveWriter writer = archive.openWriter(context)) {
      return new Replay(plan, runner, archive, request).run(writer);
    }
  }

  @Override
  public void close() {
    archive.close();
  }

  /** Chooses again if reading finds a chosen record damaged, so that the counts are right. */
  private <T> T withoutDamaged(ErrorFilter filter, Function<Archive.Selection, T> reading) {
    while (true) {
      Archive.Selection chosen = archive.select(filter);
      Damage known = archive.damage();
      T result = reading.apply(chosen);
      if (archive.damage().equals(known)) {
        return result;
      }
    }
  }

  /** A run could be about to append to a file that is being deleted. */
  private void deleteResolvedUnlessRunning() {
    try (FolderLock _ = locks.apply(plan.stateDirectory())) {
      archive.deleteResolved();
    } catch (WeirException e) {
      if (!e.descriptor().equals(Errors.STATE_LOCKED)) {
        throw e;
      }
    }
  }

  private static ErrorGroup group(Index.Tally tally, ErrorRecord example) {
    return new ErrorGroup(
        example.stage(),
        example.code(),
        example.field(),
        tally.count,
        Version.timeOf(tally.firstNanos),
        Version.timeOf(tally.lastNanos),
        example);
  }

  private static ErrorStore storeOf(Sink destination) {
    return switch (destination) {
      case ErrorStore store -> store;
      case FileSink files -> new FileStore(files);
      default ->
          throw ReplayErrors.NOT_READABLE.because("the records go to " + destination.description());
    };
  }
}
