package dev.weir.server.rest;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.report.RecentErrors.Entry;
import dev.weir.api.type.Row;
import dev.weir.engine.errors.ErrorRows;
import dev.weir.engine.errors.RecentErrorBuffer;
import dev.weir.replay.ErrorFilter;
import dev.weir.replay.ErrorGroup;
import dev.weir.replay.ErrorPage;
import dev.weir.replay.ErrorSummary;
import dev.weir.replay.ReplayErrors;
import dev.weir.replay.ReplayReport;
import dev.weir.replay.ReplayRequest;
import dev.weir.replay.StoredErrors;
import dev.weir.server.supervisor.ManagedPipeline;
import dev.weir.server.supervisor.ManagedRun;
import dev.weir.server.supervisor.PipelineSupervisor;
import dev.weir.server.supervisor.ServerErrors;
import dev.weir.server.supervisor.StoredErrorsCache;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The operations on error records. Their replies hold the records' contents. */
record ErrorRoutes(PipelineSupervisor supervisor) {
  private static final String ERRORS = "/pipelines/{name}/errors";
  private static final int MAX_PAGE = 200;
  private static final List<String> FILTERS =
      List.of("id", "stage", "code", "field", "pipeline_hash", "since", "until");
  private static final String[] REPLAY_FLAGS = {"dry_run", "force", "overwrite", "skip_existing"};

  List<ApiRoute> routes() {
    return List.of(
        ApiRoute.get("/pipelines/{name}/recent-errors", this::recent, "stage"),
        ApiRoute.get(ERRORS, stored(ErrorRoutes::page), filtersAnd("order", "offset", "limit")),
        ApiRoute.get(ERRORS + "/summary", stored(ErrorRoutes::summary), filtersAnd()),
        ApiRoute.post(ERRORS + "/replay", stored(ErrorRoutes::replay), filtersAnd(REPLAY_FLAGS)),
        ApiRoute.post(ERRORS + "/purge", stored(ErrorRoutes::purge), filtersAnd("all")),
        ApiRoute.get(
            ERRORS + "/{id}", request -> errorsOf(request).use(all -> rowOf(find(request, all)))),
        ApiRoute.post(ERRORS + "/{id}/replay", stored(ErrorRoutes::replayOne), REPLAY_FLAGS));
  }

  private Row recent(ApiRequest request) {
    ManagedPipeline pipeline = supervisor.get(request.path("name"));
    String stage = request.text("stage");
    Stream<Row> stages = new PipelineView(pipeline).stages().stream();
    if (stage != null && stages.noneMatch(row -> stage.equals(row.get("name")))) {
      throw ServerErrors.RESOURCE_NOT_FOUND
          .because("the pipeline has no such stage")
          .with(ErrorField.STAGE, stage);
    }
    ManagedRun run = pipeline.run();
    if (run == null) {
      return Row.of("errors", List.of());
    }
    var recent = run.running().recentErrors();
    List<Entry> entries = stage == null ? recent.newest() : recent.of(stage);
    return Row.of("errors", entries.stream().map(ErrorRoutes::brief).toList());
  }

  /** Gives a handler the pipeline's stored errors, and adds their damage to its reply. */
  private Function<ApiRequest, Object> stored(BiFunction<ApiRequest, StoredErrors, Row> handler) {
    return request ->
        errorsOf(request)
            .use(errors -> handler.apply(request, errors).with("damage", errors.damage().toRow()));
  }

  private StoredErrorsCache errorsOf(ApiRequest request) {
    return supervisor.get(request.path("name")).storedErrors;
  }

  private static Row page(ApiRequest request, StoredErrors errors) {
    Map<String, Entry> entries = new HashMap<>();
    UnaryOperator<ErrorRecord> truncate =
        record ->
            entries.compute(record.id(), (_, _) -> RecentErrorBuffer.entryOf(record)).record();
    boolean isNewestFirst = request.choice("order", "newest", "oldest").equals("newest");
    var order = isNewestFirst ? ErrorPage.Order.NEWEST_FIRST : ErrorPage.Order.OLDEST_FIRST;
    int offset = request.number("offset", 0, 0, Integer.MAX_VALUE);
    int limit = request.number("limit", 50, 1, MAX_PAGE);
    ErrorPage page = errors.page(filter(request), order, offset, limit, truncate);
    Stream<Entry> listed =
        page.records().stream().map(each -> requireNonNull(entries.get(each.id())));
    return Row.of("total", page.total(), "errors", listed.map(ErrorRoutes::brief).toList());
  }

  private static Row summary(ApiRequest request, StoredErrors errors) {
    ErrorSummary summary = errors.summary(filter(request));
    return Row.of("total", summary.total())
        .with("groups", summary.groups().stream().map(ErrorRoutes::group).toList());
  }

  /** A body is refused, since a filter that is put there would be ignored. */
  private static Row replay(ApiRequest request, StoredErrors errors) {
    request.body(Set.of());
    return replay(ReplayRequest.of(filter(request)), request, errors);
  }

  private static Row replayOne(ApiRequest request, StoredErrors errors) {
    ErrorRecord stored = find(request, errors);
    Row edit = request.body(Set.of("value", "current"));
    ReplayRequest one = ReplayRequest.of(ErrorFilter.ALL.withIds(Set.of(stored.id())));
    return replay(
        edit.isEmpty() ? one : one.withEdits(List.of(edited(stored, edit))), request, errors);
  }

  private static Row replay(ReplayRequest chosen, ApiRequest request, StoredErrors errors) {
    boolean overwrite = request.flag("overwrite");
    boolean skip = request.flag("skip_existing");
    if (overwrite && skip) {
      throw ApiRequest.invalid("skip_existing", "does not go with overwrite");
    }
    ReplayRequest flagged =
        chosen.withDryRun(request.flag("dry_run")).withForce(request.flag("force"));
    ReplayReport report = errors.replay(flagged.withOverwrite(overwrite).withSkipExisting(skip));
    return report.toRow().without("code").with("failure", PipelineView.failure(report.failure()));
  }

  private static Row purge(ApiRequest request, StoredErrors errors) {
    request.body(Set.of());
    ErrorFilter filter = filter(request);
    if (filter.equals(ErrorFilter.ALL) && !request.flag("all")) {
      throw ApiRequest.invalid("all", "must be true to purge without a filter");
    }
    return Row.of("purged", errors.purge(filter));
  }

  /**
   * Applies an edit to the stored record. The caller sends only the edited part, because its JSON
   * library may alter the numbers in the rest.
   */
  private static ErrorRecord edited(ErrorRecord stored, Row edit) {
    Row row = ErrorRows.toRow(stored);
    if (edit.size() == 1 && edit.get("current") instanceof Row current) {
      return stored.withContent(stored.headers(), stored.original(), current);
    }
    if (edit.size() == 1
        && edit.get("value") instanceof Row value
        && value.size() == 1
        && value.valueAt(0) instanceof String
        && row.get("original") instanceof Row original
        && !ErrorRecord.Original.CURRENT.equals(original.get("format"))) {
      try {
        // It keeps the key and the headers that an earlier edit has given it.
        Row earlier =
            original.get("edit") instanceof Row some
                ? some
                : original.with("headers", row.get("headers"));
        return ErrorRows.fromRow(
            row.with("original", original.with("edit", earlier.with("value", value)))
                .with("current_edited", false));
      } catch (WeirException _) {
        // The value holds neither text nor valid base64, which is reported below.
      }
    }
    throw Errors.BODY_INVALID.because(
        "it must have either current, an object, or for a record that has its original,"
            + " value, with text or base64");
  }

  private static ErrorRecord find(ApiRequest request, StoredErrors errors) {
    return errors
        .find(request.path("id"))
        .orElseThrow(() -> ReplayErrors.NOT_FOUND.because("no stored record has that id"));
  }

  private static String[] filtersAnd(String... more) {
    return Stream.concat(FILTERS.stream(), Stream.of(more)).toArray(String[]::new);
  }

  private static ErrorFilter filter(ApiRequest request) {
    String ids = request.text("id");
    return new ErrorFilter(
        ids == null ? Set.of() : Set.copyOf(List.of(ids.split(",", -1))),
        request.text("stage"),
        request.text("code"),
        request.text("field"),
        request.text("pipeline_hash"),
        request.time("since"),
        request.time("until"));
  }

  private static Row group(ErrorGroup group) {
    return group.toRow().with("example", brief(RecentErrorBuffer.entryOf(group.example())));
  }

  private static Row brief(Entry entry) {
    return rowOf(entry.record()).with("truncated", entry.truncated());
  }

  /** A reply has every key, including those that the stored form omits. */
  private static Row rowOf(ErrorRecord record) {
    Row row = ErrorRows.toRow(record);
    return row.get("original") instanceof Row original
        ? row.with("original", original.with("edit", original.get("edit")))
        : row;
  }
}
