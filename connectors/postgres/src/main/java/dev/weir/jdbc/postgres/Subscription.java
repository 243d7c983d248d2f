package dev.weir.jdbc.postgres;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.jdbc.postgres.PostgresCheckpoint.History;
import dev.weir.jdbc.postgres.PostgresCheckpoint.SnapshotStage;
import dev.weir.jdbc.postgres.PostgresCheckpoint.TableState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reconciles the slot, the publication and the stored checkpoint with the settings, and detects
 * lost changes. After a crash at any step, the next attempt comes to the same conclusion.
 */
final class Subscription {
  private static final System.Logger LOG = System.getLogger("dev.weir");
  private static final int OLDEST_VERSION = 13;

  private final PostgresSourceSettings settings;
  private final String pipeline;
  private final PostgresSession session;
  private final ReplicationSlot slot;
  private final Publication publication;
  private final List<SourceTable> tables;

  /** The server's start time, which changes with a restart, a failover or a restore. */
  private final String server;

  /** Throws if the server or a table cannot be replicated. Changes nothing. */
  Subscription(PostgresSession session, PostgresSourceSettings settings, String pipeline) {
    this.settings = settings;
    this.pipeline = pipeline;
    this.session = session;
    this.slot = new ReplicationSlot(session, settings.slotOf(pipeline));
    this.publication = new Publication(session, settings, slot.name());
    requireSupportedServer();
    this.tables = new Catalog(session, settings).tables();
    this.server = session.texts("SELECT pg_postmaster_start_time()").getFirst();
  }

  /** Returns the tables, or throws the error that would stop a first run. Changes nothing. */
  static List<SourceTable> check(PostgresSourceSettings settings, String pipeline) {
    try (PostgresSession session = PostgresSession.forQueries(settings)) {
      Subscription subscription = new Subscription(session, settings, pipeline);
      subscription.publication.check(subscription.tables);
      var _ = subscription.slot.state();
      PostgresSession.forReplication(settings).close();
      return subscription.tables;
    }
  }

  ReplicationSlot slot() {
    return slot;
  }

  Publication publication() {
    return publication;
  }

  List<SourceTable> tables() {
    return tables;
  }

  /** Returns the checkpoint to resume from. The caller must save it before it delivers anything. */
  PostgresCheckpoint establish(PostgresCheckpointFile file, String database) {
    ReplicationSlot.State existingSlot = slot.awaitIdle().orElse(null);
    PostgresCheckpoint stored = loadCheckpoint(file, existingSlot, database);
    String slotLoss = slot.findLoss(existingSlot, stored, publication, server);
    List<SourceTable> stale = tables.stream().filter(t -> hasGap(t, stored, slotLoss)).toList();
    stale.forEach(table -> acceptLoss(table, stored, database, slotLoss));
    boolean keepsSlot = existingSlot != null && slotLoss == null;
    if (existingSlot != null && !keepsSlot) {
      slot.drop();
    }
    // The server decodes a change with the publication as it was then, so the publication must be
    // older than the slot.
    publication.publish(tables);
    long lsn =
        existingSlot != null && keepsSlot
            ? Math.max(stored.lsn(), existingSlot.confirmedLsn())
            : createSlot();
    publication.markInUse();
    // A slot that has no checkpoint may already have fed the sink, so none of its changes is
    // skipped.
    Map<String, TableState> states = tableStatesOf(stored, stale, keepsSlot && stored.lsn() == 0);
    History history =
        keepsSlot && lsn == stored.lsn()
            ? stored.continuedOn(server)
            : stored.restartedOn(server, lsn);
    PostgresCheckpoint checkpoint =
        new PostgresCheckpoint(
            database, lsn, stored.offsetAtLsn(), stored.offset(), states, false, history);
    boolean continues =
        checkpoint.lsn() == stored.lsn()
            && states.equals(stored.tables())
            && states.values().stream().allMatch(state -> state.stage() == SnapshotStage.DONE);
    return continues ? checkpoint : checkpoint.renumberedFrom(lsn);
  }

  /**
   * Throws if a table has been replaced or unpublished, or has a new child or partition that cannot
   * be read. The stream itself would never show that.
   */
  void requireUnchanged(PostgresCheckpoint checkpoint) {
    for (SourceTable table : tables) {
      if (!publication.membershipOf(table).equals(checkpoint.stateOf(table).membership())) {
        throw Errors.NOT_FOUND
            .because("the table has been dropped, renamed or taken out of the publication")
            .with(ErrorField.RESOURCE, table.name());
      }
    }
    new ReplicationRequirements(session, settings).require(tables);
  }

  /**
   * Loads the checkpoint. If it is lost together with the slot, but the server shows that there was
   * an earlier run, saves a substitute at once: a new slot would hide the loss from the next
   * attempt.
   */
  private PostgresCheckpoint loadCheckpoint(
      PostgresCheckpointFile file, ReplicationSlot.@Nullable State existingSlot, String database) {
    PostgresCheckpoint stored = file.load();
    if (stored.lsn() == 0
        && (existingSlot == null ? publication.wasInUse() : !existingSlot.isValid())) {
      stored = stored.asLostAfterReading(database, publication.publishedAmong(tables));
      file.save(stored);
    }
    return stored;
  }

  /** A new or stale table needs a snapshot. One that is no longer configured is abandoned. */
  private Map<String, TableState> tableStatesOf(
      PostgresCheckpoint stored, List<SourceTable> stale, boolean adoptsSlot) {
    Map<String, TableState> states = new HashMap<>();
    stored.tables().keySet().forEach(name -> states.put(name, TableState.ABANDONED));
    for (SourceTable table : tables) {
      TableState state = stored.tables().get(table.sql());
      if (state == null || stale.contains(table)) {
        SnapshotStage stage =
            state != null && truncatesAfterLoss() ? SnapshotStage.STALE : SnapshotStage.PENDING;
        state =
            new TableState(
                publication.membershipOf(table), stage, adoptsSlot ? 0 : TableState.NOT_BEGUN, 0);
      }
      states.put(table.sql(), settings.snapshot() ? state : state.withStage(SnapshotStage.DONE));
    }
    return states;
  }

  /** Whether changes of a table that has been read are lost. */
  private boolean hasGap(SourceTable table, PostgresCheckpoint stored, @Nullable String slotLoss) {
    TableState known = stored.tables().get(table.sql());
    return known != null
        && (slotLoss != null || !known.membership().equals(publication.membershipOf(table)));
  }

  /**
   * Throws unless the user has chosen how to continue after a loss. {@code on_changes_lost} does
   * not apply to another database: a wrong URL looks like a lost slot, and must not replace the
   * sink's rows.
   */
  private void acceptLoss(
      SourceTable table, PostgresCheckpoint stored, String database, @Nullable String slotLoss) {
    if (!stored.acceptsLoss() && !stored.database().equals(database)) {
      throw PostgresErrors.CHANGES_LOST
          .because("this is another database than the one that the pipeline has been reading")
          .with(ErrorField.SETTING, "url")
          .with(ErrorField.REMEDY, "Correct the url. If it is right, run once with --from-start.");
    }
    String reason = requireNonNullElse(slotLoss, "the table was replaced, or not read for a time");
    WeirException loss =
        PostgresErrors.CHANGES_LOST.because(reason).with(ErrorField.RESOURCE, table.name());
    if (!stored.acceptsLoss() && !truncatesAfterLoss()) {
      throw loss;
    }
    String outcome =
        truncatesAfterLoss()
            ? ": truncating the table's copy and starting over, after "
            : ": rows whose deletes were lost stay in the sink, after ";
    LOG.log(System.Logger.Level.WARNING, pipeline + outcome + loss.getMessage());
  }

  private boolean truncatesAfterLoss() {
    return settings.onChangesLost() == PostgresSourceSettings.OnChangesLost.TRUNCATE;
  }

  private long createSlot() {
    long lsn = slot.create();
    String removal =
        "SELECT pg_drop_replication_slot('%s');".formatted(slot.name())
            + (settings.publication() == null
                ? " DROP PUBLICATION " + publication.sql() + ";"
                : "");
    LOG.log(
        System.Logger.Level.INFO,
        pipeline
            + ": made a replication slot, for which PostgreSQL keeps its log even while the"
            + " pipeline is stopped. When it is no longer needed: "
            + removal);
    return lsn;
  }

  private void requireSupportedServer() {
    if (!session.isAtLeast(OLDEST_VERSION)) {
      throw Errors.VERSION_UNSUPPORTED.because("the source needs PostgreSQL " + OLDEST_VERSION);
    }
    if (session.isTrue("pg_is_in_recovery()")) {
      throw Errors.NOT_LEADER.because("the server is a standby");
    }
    if (!session.isTrue("current_setting('wal_level') = 'logical'")) {
      throw PostgresErrors.NOT_REPLICABLE
          .because("wal_level is not logical")
          .with(ErrorField.REMEDY, "Run ALTER SYSTEM SET wal_level = logical, and restart it.");
    }
  }
}
