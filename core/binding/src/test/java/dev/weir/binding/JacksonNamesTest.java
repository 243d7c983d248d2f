package dev.weir.binding;

import static dev.weir.api.error.Errors.CONFIGURATION_INVALID;
import static dev.weir.binding.Failures.assertFails;
import static dev.weir.binding.ListCursor.ANY;
import static dev.weir.binding.ListCursor.LONG;
import static dev.weir.binding.ListCursor.TEXT;
import static dev.weir.binding.ListCursor.decode;
import static dev.weir.binding.ListCursor.struct;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.weir.api.sink.RowBlock;
import dev.weir.api.sink.RowTable;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.annotation.JsonNaming;
import tools.jackson.databind.json.JsonMapper;

final class JacksonNamesTest {
  private record Ann(@JsonProperty("cust_nm") String customer, @JsonIgnore String password) {}

  private record Sparse(@JsonIgnore int count, long id, @JsonIgnore Optional<Socket> socket) {}

  private enum State {
    @JsonProperty("in-progress")
    IN_PROGRESS,
    DONE
  }

  @JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
  @JsonIgnoreProperties(value = "api_key", ignoreUnknown = true)
  private record Job(long jobId, String apiKey, State lastState, List<Ann> owners) {}

  private record Aliased(@JsonAlias("ident") long id) {}

  private record Flat(@JsonUnwrapped Ann inner) {}

  private record OneWay(@JsonProperty(access = JsonProperty.Access.WRITE_ONLY) String password) {}

  private record Twice(@JsonProperty("b") long a, long b) {}

  interface HasSecret {
    @JsonIgnore
    String password();
  }

  private record Login(String user, String password) implements HasSecret {}

  private record Computed(long id) {
    @JsonProperty("twice")
    public long twice() {
      return 2 * id;
    }
  }

  @Test
  void annotationsOfAnInterfaceApply() {
    assertThat(Binder.plainValue(new Login("ann", "secret"))).isEqualTo(Row.of("user", "ann"));
  }

  @Test
  void readsTheNamedFieldAndNotTheIgnoredOne() {
    assertThat(decode(struct("cust_nm", TEXT, "password", TEXT), Ann.class, "ann", "secret"))
        .isEqualTo(new Ann("ann", null));
    assertThat(decode(ANY, Ann.class, Row.of("cust_nm", "ann", "password", "secret")))
        .isEqualTo(new Ann("ann", null));
  }

  @Test
  void anIgnoredComponentIsEmptyAndMayHaveAnyType() {
    Sparse expected = new Sparse(0, 7, Optional.empty());

    assertThat(decode(struct("id", LONG), Sparse.class, 7)).isEqualTo(expected);
    assertThat(decode(ANY, Sparse.class, Row.of("id", 7L, "count", 3L))).isEqualTo(expected);
  }

  @Test
  void sinksAndErrorRecordsGetWhatJacksonWould() {
    Job job = new Job(7, "secret", State.IN_PROGRESS, List.of(new Ann("ann", "secret")));
    Encoder<Job, RowBlock> encoder =
        Binder.encoders(Shape.of(Job.class), new RowTable(Type.Struct.OPEN, false)).get();
    encoder.encode(job);
    Row written = encoder.builder().seal().rows().getFirst();

    JsonMapper jackson = new JsonMapper();
    assertThat(written)
        .isEqualTo(
            Row.of(
                "job_id",
                7L,
                "last_state",
                "in-progress",
                "owners",
                List.of(Map.of("cust_nm", "ann"))));
    assertThat(Binder.plainValue(job)).isEqualTo(written);
    assertThat(jackson.readTree(jackson.writeValueAsString(job)))
        .isEqualTo(jackson.readTree(jackson.writeValueAsString(written)));
    assertThat(decode(ANY, Job.class, written))
        .isEqualTo(new Job(7, null, State.IN_PROGRESS, List.of(new Ann("ann", null))));
  }

  @Test
  void annotationsThatCannotBeAppliedAreRefused() {
    assertFails(CONFIGURATION_INVALID, "id", () -> Shape.of(Aliased.class));
    assertFails(CONFIGURATION_INVALID, "inner", () -> Shape.of(Flat.class));
    assertFails(CONFIGURATION_INVALID, "password", () -> Shape.of(OneWay.class));
    assertFails(CONFIGURATION_INVALID, "twice", () -> Shape.of(Computed.class));
    assertFails(CONFIGURATION_INVALID, "b", () -> Shape.of(Twice.class));
  }
}
