package dev.weir.jdbc.postgres;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.jdbc.client.Queries;
import java.util.List;
import java.util.Set;

/** The PostgreSQL publication: the set of tables whose changes the server sends. */
final class Publication {

  static final String NO_MEMBERSHIP = "none";

  // Row filters and column lists came in PostgreSQL 15, so their columns may not exist.
  private static final String WHOLE_TABLES =
      """
      SELECT format('%I.%I', schemaname, tablename)
      FROM pg_publication_tables JOIN pg_publication p USING (pubname)
      WHERE pubname = ? AND pubinsert AND pubupdate AND pubdelete AND pubtruncate AND NOT EXISTS (
        SELECT FROM pg_publication_rel r
          JOIN pg_class c ON c.oid = prrelid JOIN pg_namespace n ON n.oid = relnamespace
        WHERE prpubid = p.oid AND nspname = schemaname AND relname = tablename
          AND coalesce(to_jsonb(r) ->> 'prqual', to_jsonb(r) ->> 'prattrs') IS NOT NULL)
      """;

  private static final String MEMBERSHIP =
      """
      SELECT concat_ws('/', p.oid, t.oid, r.oid)
      FROM pg_publication p CROSS JOIN (SELECT to_regclass(?)::oid) AS t (oid)
        LEFT JOIN pg_publication_rel r ON prpubid = p.oid AND prrelid = t.oid
      WHERE pubname = ?
      """;

  private static final String GENERATED_COLUMNS = "publish_generated_columns = stored";

  private static final String IN_USE =
      "Weir has read changes through this publication. Drop it together with its slot.";

  private final PostgresSession session;
  private final ReplicationRequirements requirements;
  private final String name;
  private final boolean isManagedByWeir;

  Publication(PostgresSession session, PostgresSourceSettings settings, String slot) {
    this.session = session;
    this.requirements = new ReplicationRequirements(session, settings);
    this.name = requireNonNullElse(settings.publication(), slot);
    this.isManagedByWeir = settings.publication() == null;
  }

  String sql() {
    return Queries.quote(name);
  }

  boolean exists() {
    return session.isTrue("EXISTS (SELECT FROM pg_publication WHERE pubname = ?)", name);
  }

  /**
   * Returns the oids of the publication, the table and the entry that links them. If any of them
   * changes, the table may have been unpublished for a time.
   */
  String membershipOf(SourceTable table) {
    return session.texts(MEMBERSHIP, table.sql(), name).stream().findFirst().orElse(NO_MEMBERSHIP);
  }

  /** Throws if {@link #publish} would fail. Changes nothing. */
  void check(List<SourceTable> tables) {
    if (isManagedByWeir && mayPublish(tables)) {
      return;
    }
    if (isManagedByWeir && !published().equals(namesOf(tables))) {
      throw Errors.PERMISSION_DENIED
          .because("to publish tables, the user must own them and have CREATE on the database")
          .with(ErrorField.REMEDY, "Or have their owner run: " + statementFor(tables) + ";");
    }
    requirePublished(tables);
  }

  /** Makes Weir's own publication hold exactly these tables. */
  void publish(List<SourceTable> tables) {
    if (isManagedByWeir && omitsGeneratedColumns() && mayPublish(tables)) {
      session.execute(statementForGeneratedColumns());
    }
    if (isManagedByWeir && !published().equals(namesOf(tables))) {
      session.execute(statementFor(tables));
    }
    requirePublished(tables);
  }

  /**
   * Sets a comment on Weir's own publication, if the user has the right to. Unlike a slot, the
   * comment survives a failover, and shows a pipeline that has lost its checkpoint that it has run
   * before.
   */
  void markInUse() {
    String mayComment =
        """
        EXISTS (SELECT FROM pg_publication
          WHERE pubname = ? AND obj_description(oid, 'pg_publication') IS NULL
            AND pg_has_role(pubowner, 'USAGE') AND current_setting('transaction_read_only') = 'off')
        """;
    if (isManagedByWeir && session.isTrue(mayComment, name)) {
      session.execute("COMMENT ON PUBLICATION " + sql() + " IS '" + IN_USE + "'");
    }
  }

  boolean wasInUse() {
    String comment =
        "SELECT obj_description(oid, 'pg_publication') FROM pg_publication WHERE pubname = ?";
    return isManagedByWeir && session.isTrue("(" + comment + ") = ?", name, IN_USE);
  }

  List<SourceTable> publishedAmong(List<SourceTable> tables) {
    Set<String> published = published();
    return tables.stream().filter(table -> published.contains(table.sql())).toList();
  }

  private void requirePublished(List<SourceTable> tables) {
    Set<String> published = published();
    for (SourceTable table : tables) {
      if (!published.contains(table.sql())) {
        throw PostgresErrors.NOT_REPLICABLE
            .because(
                "the publication "
                    + name
                    + " must exist, and publish every operation, row and column of the table, with"
                    + " publish_via_partition_root if it is partitioned")
            .with(ErrorField.RESOURCE, table.name());
      }
      if (omitsGeneratedColumns() && requirements.needsGeneratedColumns(table)) {
        throw PostgresErrors.NOT_REPLICABLE
            .because(
                "the table refuses updates and deletes until its generated columns are published")
            .with(ErrorField.RESOURCE, table.name())
            .with(ErrorField.REMEDY, "Have its owner run: " + statementForGeneratedColumns() + ";");
      }
    }
  }

  /** Always false before PostgreSQL 18, which has no such option and needs none. */
  private boolean omitsGeneratedColumns() {
    return session.isTrue(
        "(SELECT to_jsonb(p) ->> 'pubgencols' = 'n' FROM pg_publication p WHERE pubname = ?)",
        name);
  }

  private String statementForGeneratedColumns() {
    return "ALTER PUBLICATION " + sql() + " SET (" + GENERATED_COLUMNS + ")";
  }

  private boolean mayPublish(List<SourceTable> tables) {
    String ownsTable = "(SELECT pg_has_role(relowner, 'USAGE') FROM pg_class WHERE oid = ?)";
    String ownsPublication =
        """
        coalesce((SELECT pg_has_role(pubowner, 'USAGE') FROM pg_publication WHERE pubname = ?),
                 has_database_privilege(current_database(), 'CREATE'))
        """;
    return session.isTrue(ownsPublication, name)
        && tables.stream().allMatch(table -> session.isTrue(ownsTable, table.oid()));
  }

  /** Generated columns are published even if there are none yet, so that adding one is safe. */
  private String statementFor(List<SourceTable> tables) {
    String list = tables.stream().map(SourceTable::withoutChildren).collect(joining(", "));
    return exists()
        ? "ALTER PUBLICATION " + sql() + " SET TABLE " + list
        : "CREATE PUBLICATION %s FOR TABLE %s WITH (publish_via_partition_root%s)"
            .formatted(sql(), list, session.isAtLeast(18) ? ", " + GENERATED_COLUMNS : "");
  }

  private Set<String> published() {
    return Set.copyOf(session.texts(WHOLE_TABLES, name));
  }

  private static Set<String> namesOf(List<SourceTable> tables) {
    return tables.stream().map(SourceTable::sql).collect(toSet());
  }
}
