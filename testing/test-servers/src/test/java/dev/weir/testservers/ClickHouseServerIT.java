package dev.weir.testservers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.testservers.ClickHouseServer.Shard;
import java.util.Map;
import org.junit.jupiter.api.Test;

final class ClickHouseServerIT {
  @Test
  void keepsItsDataThroughACrashAndServesAsAShard() {
    try (ClickHouseServer shard = ClickHouseServer.start();
        ClickHouseServer front =
            ClickHouseServer.builder()
                .cluster("pair", new Shard(shard, 2))
                .user("reader", "a&b", "SELECT ON *.*")
                .start()) {
      shard.query("CREATE TABLE t (n UInt8) ENGINE = MergeTree ORDER BY n");
      shard.query("INSERT INTO t VALUES (7)");
      shard.query("SYSTEM FLUSH LOGS");

      shard.kill();
      assertThatThrownBy(() -> shard.query("SELECT 1")).isInstanceOf(IllegalStateException.class);
      shard.restart();

      front.query("CREATE TABLE d (n UInt8) ENGINE = Distributed(pair, default, t, n)");
      assertThat(front.query("SELECT n + {more:UInt8} FROM d", Map.of("more", 1))).isEqualTo("8");
      assertThatThrownBy(() -> front.query("SELECT * FROM t")).hasMessageContaining("Code: 60");

      String asReader = front.url() + "/?user=reader&password=a%26b";
      assertThat(Http.post(asReader, "text/plain", "SELECT currentUser()")).isEqualTo("reader\n");
      assertThatThrownBy(() -> Http.post(asReader, "text/plain", "DROP TABLE d"))
          .hasMessageContaining("Code: 497");
    }
  }
}
