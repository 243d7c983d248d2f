package dev.weir.jdbc.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Samples of what Weir has written. They are never made anew. */
final class StoredFormatsTest {
  @Test
  void progressOfVersionOneOpensWhole() {
    Map<String, PostgresCheckpoint.TableState> tables =
        Map.of(
            "\"public\".\"orders\"",
                new PostgresCheckpoint.TableState(
                    "16402", PostgresCheckpoint.SnapshotStage.DONE, 23_000_000, 23_500_000),
            "\"public\".\"items\"",
                new PostgresCheckpoint.TableState(
                    "16411", PostgresCheckpoint.SnapshotStage.STALE, 24_000_000, 24_000_001),
            "\"sales\".\"größe = x\"",
                new PostgresCheckpoint.TableState(
                    "16410",
                    PostgresCheckpoint.SnapshotStage.PENDING,
                    PostgresCheckpoint.TableState.NOT_BEGUN,
                    0));

    assertThat(new PostgresCheckpointFile(Path.of("src/test/resources")).load())
        .isEqualTo(
            new PostgresCheckpoint(
                "7458293018273645501/shop",
                24_567_890,
                1_000_000_000_040L,
                1_000_000_000_042L,
                tables,
                true,
                new PostgresCheckpoint.History("", Commit.noneSince(24_567_890), 0)));
  }

  @Test
  void progressWithItsHistoryOpensWhole() {
    assertThat(new PostgresCheckpointFile(Path.of("src/test/resources/with-history")).load())
        .isEqualTo(
            new PostgresCheckpoint(
                "7458293018273645501/shop",
                24_567_890,
                1_000_000_000_040L,
                1_000_000_000_042L,
                Map.of(
                    "public.orders",
                    new PostgresCheckpoint.TableState(
                        "16400/16402/16405",
                        PostgresCheckpoint.SnapshotStage.DONE,
                        23_000_000,
                        23_500_000)),
                false,
                new PostgresCheckpoint.History(
                    "2027-01-02 09:00:00.5+00",
                    new Commit(24_568_000, 852_195_161_000_000L),
                    4_096)));
  }
}
