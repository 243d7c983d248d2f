package dev.weir.examples.flagship;

import dev.weir.testservers.ClickHouseServer;
import java.util.Arrays;
import java.util.Map;

/**
 * A target table, and the rows that a series of messages must leave in it.
 *
 * @param definition the {@code CREATE TABLE} statement
 * @param query selects the right rows for the first {@code {messages:UInt64}} messages
 */
public record ExpectedTable(String definition, String query) {
  /** Creates the table, empty, under a name of the caller's choice. */
  public void create(ClickHouseServer server, String name) {
    server.query("DROP TABLE IF EXISTS " + name + " SYNC");
    server.query(definition.replaceFirst("CREATE TABLE \\w+", "CREATE TABLE " + name));
  }

  /** The number of rows that the first {@code messages} messages give. */
  public long rows(ClickHouseServer server, long messages) {
    String count = "SELECT count() FROM (\n" + query + "\n)";
    return Long.parseLong(server.query(count, Map.of("messages", messages)));
  }

  /** Compares a table, or any other table expression, with the first messages' rows. */
  public Comparison compare(ClickHouseServer server, String table, long messages) {
    String comparison =
        """
        WITH expected AS (
        %s
        ), actual AS (SELECT * FROM %s)
        SELECT
          (SELECT count() FROM expected),
          (SELECT count() FROM actual),
          (SELECT count() FROM (SELECT * FROM expected EXCEPT DISTINCT SELECT * FROM actual)),
          (SELECT count() FROM (SELECT * FROM actual EXCEPT DISTINCT SELECT * FROM expected))
        """
            .formatted(query, table);
    String reply = server.query(comparison, Map.of("messages", messages));
    long[] counts = Arrays.stream(reply.split("\t", -1)).mapToLong(Long::parseLong).toArray();
    return new Comparison(counts[0], counts[1], counts[2], counts[3]);
  }

  /**
   * How a table differs from what is expected.
   *
   * @param expected rows that should be there
   * @param actual rows that are there, duplicates included
   * @param missing expected rows that are not there
   * @param unexpected distinct rows that are there and should not be
   */
  public record Comparison(long expected, long actual, long missing, long unexpected) {
    /** Every row is there, perhaps more than once, and no other. */
    public boolean atLeastOnce() {
      return missing == 0 && unexpected == 0;
    }

    /** Every row is there once, and no other. */
    public boolean exact() {
      return atLeastOnce() && actual == expected;
    }
  }
}
