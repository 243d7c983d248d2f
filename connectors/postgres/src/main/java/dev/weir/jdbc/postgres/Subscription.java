package dev.weir.jdbc.postgres;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.jdbc.postgres.Progress.Copy;
import dev.weir.jdbc.postgres.Progress.History;
import dev.weir.jdbc.postgres.Progress.Stage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Brings the slot, the publication and the stored {@link Progress} into agreement with the
 * settings, and notices if changes have been lost. A crash at any step leaves something that the
 * next attempt judges the same way.
 */
final class Subscription {
  private static final System.Logger LOG = System.getLogger("dev.weir");
  private static final int OLDEST_VERSION = 13;

  private final PostgresSourceSettings settings;
  private final String pipeline;
  private final Session session;
  private final Slot slot;
  private final Publication publication;
  private final List<SourceTable> tables;

  /** When the server started, which changes with a restart, a failover or a restore. */
  private final String server;

  /** Refuses a server or table that cannot be replicated, and changes nothing. */
  Subscription(Session session, PostgresSourceSettings settings, String pipeline) {
    this.settings = settings;
    this.pipeline = pipeline;
    this.session = session;
    this.slot = new Slot(session, settings.slotOf(pipeline));
    this.publication = new Publication(session, settings, slot.name());
    requireFitServer();
    this.tables = new Catalog(session, settings).tables();
    this.server = session.texts("SELECT pg_postmaster_start_time()").getFirst();
  }

  /** Returns the tables, or throws what would keep a first run from starting. Changes nothing. */
  static List<SourceTable> check(PostgresSourceSettings settings, String pipeline) {
    try (Session session = Session.forQueries(settings)) {
      Subscription subscription = new Subscription(session, settings, pipeline);
      subscription.publication.check(subscription.tables);
      var _ = subscription.slot.state();
      Session.forReplication(settings).close();
      return subscription.tables;
    }
  }

  Slot slot() {
    return slot;
  }

  Publication publication() {
    return publication;
  }

  List<SourceTable> tables() {
    return tables;
  }

  /** Returns where to go on from. It is to be saved before anything is given. */
  Progress establish(ProgressFile file, String database) {
    Slot.State found = slot.awaitIdle().orElse(null);
    Progress stored = recall(file, found, database);
    String slotLoss = slotLoss(found, stored);
    List<SourceTable> stale = tables.stream().filter(t -> hasGap(t, stored, slotLoss)).toList();
    stale.forEach(table -> acceptLoss(table, stored, database, slotLoss));
    boolean keepsSlot = found != null && slotLoss == null;
    if (found != null && !keepsSlot) {
      slot.drop();
    }
    // The server reads a change by the publication of its time, so that must be the older one.
    publication.publish(tables);
    long lsn = found != null && keepsSlot ? Math.max(stored.lsn(), found.confirmedLsn()) : create();
    publication.markInUse();
    // A slot without a record of ours may have fed the sink, so none of its changes is passed over.
    Map<String, Copy> copies = copiesOf(stored, stale, keepsSlot && stored.lsn() == 0);
    History history =
        keepsSlot && lsn == stored.lsn()
            ? stored.continuedOn(server)
            : stored.begunAnewOn(server, lsn);
    Progress progress =
        new Progress(database, lsn, stored.offsetAtLsn(), stored.offset(), copies, false, history);
    boolean continues =
        progress.lsn() == stored.lsn()
            && copies.equals(stored.tables())
            && copies.values().stream().allMatch(copy -> copy.stage() == Stage.DONE);
    return continues ? progress : progress.renumberedFrom(lsn);
  }

  /**
   * Throws if a table has been replaced or unpublished, or has got a child or partition that cannot
   * be read. Its changes would never show that.
   */
  void requireUnchanged(Progress progress) {
    for (SourceTable table : tables) {
      if (!publication.membershipOf(table).equals(progress.copyOf(table).membership())) {
        throw Errors.NOT_FOUND
            .because("the table has been dropped, renamed or taken out of the publication")
            .with(ErrorField.RESOURCE, table.name());
      }
    }
    new Replicability(session, settings).require(tables);
  }

  /**
   * The checkpoint. If it is lost along with the slot, the server's traces of an earlier run take
   * its place. They are saved at once, since a new slot would hide the loss from the next attempt.
   */
  private Progress recall(ProgressFile file, Slot.@Nullable State found, String database) {
    Progress stored = file.load();
    if (stored.lsn() == 0 && (found == null ? publication.wasInUse() : !found.isValid())) {
      stored = stored.afterReading(database, publication.among(tables));
      file.save(stored);
    }
    return stored;
  }

  /** A table that is new or stale needs a snapshot. One that is no longer read lapses. */
  private Map<String, Copy> copiesOf(Progress stored, List<SourceTable> stale, boolean adopted) {
    Map<String, Copy> copies = new HashMap<>();
    stored.tables().keySet().forEach(name -> copies.put(name, Copy.LAPSED));
    for (SourceTable table : tables) {
      Copy copy = stored.tables().get(table.sql());
      if (copy == null || stale.contains(table)) {
        Stage stage = copy != null && truncatesAfterLoss() ? Stage.STALE : Stage.PENDING;
        copy = new Copy(publication.membershipOf(table), stage, adopted ? 0 : Copy.NOT_BEGUN, 0);
      }
      copies.put(table.sql(), settings.snapshot() ? copy : copy.at(Stage.DONE));
    }
    return copies;
  }

  /** Why the slot cannot go on from the stored position, or null. */
  private @Nullable String slotLoss(Slot.@Nullable State found, Progress stored) {
    if (found == null) {
      return "the slot " + slot.name() + " no longer exists";
    }
    if (!found.isValid()) {
      return "the server has invalidated the slot " + slot.name();
    }
    if (!publication.exists()) {
      return "the publication no longer exists";
    }
    if (stored.lsn() != 0 && found.confirmedLsn() > stored.lsn()) {
      return "the slot " + slot.name() + " was made anew, or another reader has advanced it";
    }
    if (stored.lsn() > slot.endOfLog()) {
      return "the server's log ends before the checkpoint";
    }
    return hasForked(found, stored)
        ? "the server's log has forked from the one that was read, as in a failover or a restore"
        : null;
  }

  /**
   * Whether the server's log differs from the one that was read: it lacks the last transaction
   * read, or has others between that one and the checkpoint. The log itself is compared, since a
   * copy of the server's files that is simply started keeps its timeline.
   */
  private boolean hasForked(Slot.State found, Progress stored) {
    if (server.equals(stored.history().server())) {
      return false;
    }
    Commit last = stored.history().lastRead();
    long from = Math.max(last.lsn(), found.confirmedLsn());
    // The slot no longer gives a transaction that it has had confirmed.
    boolean holdsLast = last.exists() && last.lsn() == from;
    long end = holdsLast ? Math.max(stored.lsn(), from + 1) : stored.lsn();
    List<Commit> expected = holdsLast ? List.of(last) : List.of();
    try {
      return from < end && !slot.commitsBetween(from, end, publication).equals(expected);
    } catch (WeirException e) {
      if (ChangeStream.STATES_OF_LOSS.contains(
          requireNonNullElse(e.field(ErrorField.SERVER_CODE), ""))) {
        return true;
      }
      throw e;
    }
  }

  /** Whether changes of a table that has been read are lost. */
  private boolean hasGap(SourceTable table, Progress stored, @Nullable String slotLoss) {
    Copy known = stored.tables().get(table.sql());
    return known != null
        && (slotLoss != null || !known.membership().equals(publication.membershipOf(table)));
  }

  /**
   * Throws unless the user has said how to go on. A mistaken URL looks like a lost slot, and must
   * not put another database's rows in place of the sink's, so the setting does not cover it.
   */
  private void acceptLoss(
      SourceTable table, Progress stored, String database, @Nullable String slotLoss) {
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

  private long create() {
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

  private void requireFitServer() {
    if (!session.isAtLeast(OLDEST_VERSION)) {
      throw Errors.VERSION_UNSUPPORTED.because("the source needs PostgreSQL " + OLDEST_VERSION);
    }
    if (session.holds("pg_is_in_recovery()")) {
      throw Errors.NOT_LEADER.because("the server is a standby");
    }
    if (!session.holds("current_setting('wal_level') = 'logical'")) {
      throw PostgresErrors.NOT_REPLICABLE
          .because("wal_level is not logical")
          .with(ErrorField.REMEDY, "Run ALTER SYSTEM SET wal_level = logical, and restart it.");
    }
  }
}
