package dev.weir.jdbc.postgres;

import static java.util.stream.Collectors.joining;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Predicate;

/**
 * Refuses a table if some of its rows or changes would be missed, or if publishing it would make
 * the application's own updates and deletes fail.
 */
record ReplicationRequirements(PostgresSession session, PostgresSourceSettings settings) {
  // A partition does not inherit its table's replica identity, so each is checked.
  private static final String MEMBERS =
      """
      SELECT c.oid::regclass AS name, relkind <> 'f' AND relpersistence = 'p' AS logged,
             relreplident = 'f' AS is_full,
             ARRAY(SELECT attname::text FROM pg_attribute, (%s) AS i
                   WHERE attrelid = c.oid AND attnum = ANY (indkey[0:indnkeyatts - 1])) AS key,
             ARRAY(SELECT attgenerated::text FROM pg_attribute
                   WHERE attrelid = c.oid AND NOT attisdropped AND attgenerated <> '') AS generated
      FROM (SELECT ?::oid) AS root (oid) JOIN pg_class c ON c.oid = ANY (
        root.oid || ARRAY(SELECT relid::oid FROM pg_partition_tree(root.oid) WHERE isleaf))
      ORDER BY c.oid <> root.oid, c.oid
      """
          .formatted(Catalog.IDENTITY_INDEX);

  private static final String CHILDREN =
      """
      SELECT oid::regclass FROM pg_inherits JOIN pg_class ON oid = inhrelid
      WHERE inhparent = ? AND NOT relispartition AND relpersistence <> 't'
        AND oid::text <> ALL (?) ORDER BY pg_class.oid LIMIT ?
      """;

  private static final String STORED = "s";
  private static final String VIRTUAL = "v";
  private static final int MAX_NAMED_TABLES = 20;

  /** A table or a partition. {@code generated} has the kind of each generated column. */
  private record Member(
      String name,
      boolean isLogged,
      boolean hasFullIdentity,
      List<String> key,
      List<String> generated) {
    /** Whether its updates and deletes log enough of the old row to find it by the table's key. */
    boolean identifiesBy(List<String> tableKey) {
      return hasFullIdentity || (!tableKey.isEmpty() && key.containsAll(tableKey));
    }

    boolean hasInIdentity(String generatedKind) {
      return hasFullIdentity && generated.contains(generatedKind);
    }
  }

  void require(List<SourceTable> tables) {
    for (SourceTable table : tables) {
      try {
        requireChildrenAmong(table, tables);
        requireWholeChanges(membersOf(table));
      } catch (WeirException e) {
        throw e.with(ErrorField.RESOURCE, table.name());
      }
    }
  }

  /** From version 18, a row can be changed only if its whole replica identity is published. */
  boolean needsGeneratedColumns(SourceTable table) {
    return membersOf(table).stream().anyMatch(member -> member.hasInIdentity(STORED));
  }

  /** A child table needs its own entry, because no key is unique across parent and child. */
  private void requireChildrenAmong(SourceTable table, List<SourceTable> tables) {
    if (settings.ignoreChildTables()) {
      return;
    }
    String[] read = tables.stream().map(each -> Long.toString(each.oid())).toArray(String[]::new);
    List<String> unread = session.texts(CHILDREN, table.oid(), read, MAX_NAMED_TABLES);
    if (!unread.isEmpty()) {
      throw PostgresErrors.NOT_REPLICABLE
          .because(
              "some of its rows are in tables that inherit from it: " + String.join(", ", unread))
          .with(
              ErrorField.REMEDY,
              "Add those to tables. To leave their rows out, set ignore_child_tables.");
    }
  }

  private static void requireWholeChanges(List<Member> members) {
    refuseAny(
        members,
        member -> !member.isLogged,
        "an unlogged or foreign partition has no changes",
        "Detach it, or: ",
        "SET LOGGED");
    refuseAny(
        members,
        member -> member.hasInIdentity(VIRTUAL),
        "with a virtual generated column and REPLICA IDENTITY FULL, a published table would refuse"
            + " updates and deletes",
        "Make the column STORED. Or see that the table has a primary key, and: ",
        "REPLICA IDENTITY DEFAULT");
    refuseAny(
        members,
        member -> !member.identifiesBy(members.getFirst().key),
        members.size() == 1
            ? "with no replica identity, a published table would refuse updates and deletes"
            : "the table and each partition must log the table's own key, or else whole rows",
        "Give the table a primary key as its replica identity, or: ",
        "REPLICA IDENTITY FULL");
  }

  /** Throws if any member is at fault, with an {@code ALTER TABLE} for each as the remedy. */
  private static void refuseAny(
      List<Member> members,
      Predicate<Member> atFault,
      String reason,
      String advice,
      String alteration) {
    String statements =
        members.stream()
            .filter(atFault)
            .limit(MAX_NAMED_TABLES)
            .map(member -> "ALTER TABLE " + member.name + " " + alteration + ";")
            .collect(joining(" "));
    if (!statements.isEmpty()) {
      throw PostgresErrors.NOT_REPLICABLE
          .because(reason)
          .with(ErrorField.REMEDY, advice + statements);
    }
  }

  /** Returns the table, and then its leaf partitions. */
  private List<Member> membersOf(SourceTable table) {
    return session.query(MEMBERS, ReplicationRequirements::memberOf, table.oid());
  }

  private static Member memberOf(ResultSet row) throws SQLException {
    return new Member(
        row.getString("name"),
        row.getBoolean("logged"),
        row.getBoolean("is_full"),
        List.of((String[]) row.getArray("key").getArray()),
        List.of((String[]) row.getArray("generated").getArray()));
  }
}
