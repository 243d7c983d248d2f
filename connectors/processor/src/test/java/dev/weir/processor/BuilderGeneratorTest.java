package dev.weir.processor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.error.WeirException;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class BuilderGeneratorTest {
  @TempDir Path folder;

  @Test
  void aBuilderHasEveryKindOfDefault() throws Exception {
    Object keys =
        resultOf(
            """
                public record Keys(
                    @Default("a \\"b\\"") String text,
                    @Default(";") char letter,
                    @Default("true") boolean flag,
                    @Default("1_000") int count,
                    @Default("unlimited") long limit,
                    @Default("1MiB") long large,
                    @Default("2KB") int small,
                    @Default("0.5") double ratio,
                    @Default("1.50") java.math.BigDecimal price,
                    @Default("1h30m") Duration timeout,
                    @Default("monday") DayOfWeek day,
                    @Default("out") java.nio.file.Path directory,
                    @Default("latin1") java.nio.charset.Charset encoding,
                    @Default("Europe/Berlin") ZoneId zone,
                    @Default("[400, 422]") List<Integer> statuses,
                    @Default("friday") Set<DayOfWeek> days,
                    @Default("{a: 5s}") Map<String, Duration> waits,
                    @Default("{max_bytes: 1KiB}") Batching batch,
                    @Nullable String absent) {
                  static final class Builder extends KeysBuilder {}

                  public static Object result() {
                    return new Builder().build();
                  }
                }
                """);

    assertThat(keys)
        .hasToString(
            "Keys[text=a \"b\", letter=;, flag=true, count=1000, limit=9223372036854775807,"
                + " large=1048576, small=2000, ratio=0.5, price=1.50, timeout=PT1H30M, day=MONDAY,"
                + " directory=out, encoding=ISO-8859-1, zone=Europe/Berlin, statuses=[400, 422],"
                + " days=[FRIDAY], waits={a=PT5S},"
                + " batch=Batching[maxRows=10000, maxBytes=1024, linger=PT1S], absent=null]");
  }

  @Test
  void settersHaveOverloadsAndReturnTheRecordsOwnBuilder() throws Exception {
    assertThat(
            resultOf(
                """
                public record Keys(
                    Secret url, List<String> topics, @Nullable Long size, int port,
                    @Default("{}") Map<String, String> properties) {
                  public static final class Builder extends KeysBuilder {
                    public Builder usualPort() { return port(80); }

                    public Builder properties(Map<String, ?> values) {
                      properties = Map.of("count", "" + values.size());
                      return this;
                    }
                  }

                  public static Object result() {
                    Keys keys = new Builder().url("u").topics("a", "b").size(7).usualPort()
                        .properties(Map.of("x", 1)).build();
                    return keys.url().reveal() + " " + keys;
                  }
                }
                """))
        .isEqualTo("u Keys[url=<redacted>, topics=[a, b], size=7, port=80, properties={count=1}]");
  }

  @Test
  void aSettingMayHaveTheNameOfItsPackage() throws Exception {
    String source =
        """
        public record Keys(@Default("x") String demo, @Default("fast") Mode mode) {
          public enum Mode { FAST }
          static final class Builder extends KeysBuilder {}
          public static Object result() { return new Builder().build(); }
        }
        """;

    assertThat(resultOf(source)).hasToString("Keys[demo=x, mode=FAST]");
  }

  @Test
  void aRequiredSettingThatIsLeftOutIsNamedByItsKey() {
    assertThatThrownBy(
            () ->
                resultOf(
                    """
                    public record Keys(int maxRows) {
                      static final class Builder extends KeysBuilder {}
                      public static Object result() { return new Builder().build(); }
                    }
                    """))
        .cause()
        .isInstanceOf(WeirException.class)
        .hasMessageContainingAll("core.configuration.missing", "max_rows");
  }

  @Test
  void aSettersJavadocIsTheDescriptionWhateverItHolds() throws Exception {
    resultOf(
        """
        public record Keys(@Setting("A `glob`: <a>/**/* & C:\\\\users.") @Default("5s") Duration pause) {
          static final class Builder extends KeysBuilder {}
          public static Object result() { return 1; }
        }
        """);

    assertThat(new Compilation(folder).generated("KeysBuilder"))
        .contains("/** A <code>glob</code>: &#60;a&#62;", "users. The default is 5s. */");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          @Default("5") Duration x            | The default of x must be a duration with its unit
          @Default("3GiB") int x              | The default of x must be a whole number of bytes under
          @Default("june") DayOfWeek x        | The default of x must be one of monday, tuesday
          @Default("[1, a]") List<Integer> x  | The default of x must be a whole number
          @Default("[[1]]") List<Integer> x   | The default of x must not have quotes or nested
          @Default("{a}") Map<String, Long> x | The default of x must have each key once
          @Default("{rows: 1}") Batching x    | The default of x has unknown keys: [rows]
          @Default("{}") dev.weir.api.net.ServerTls x | The default of x needs the key cert_file
          @Default("a + 1") RowFunction x     | The default of x is not supported for an expression
          String java                         | This name would hide a package
          Instant x                           | A setting cannot be a java.time.Instant
          List<int[]> x                       | A setting cannot be a java.util.List<int[]>
          Optional<String> x                  | A setting cannot be a java.util.Optional
          @Nullable Keys x                    | A setting cannot be a demo.
          """)
  void aMistakeIsAnErrorAtItsLine(String component, String message) throws IOException {
    String source =
        """
        public record Keys(String first,
            %s) {
          @Connector("keys") static Sink sink(Keys keys) { return null; }
        }
        """
            .formatted(component);

    assertThat(new Compilation(folder).diagnostics("Keys", source))
        .singleElement()
        .asString()
        .startsWith("2 " + message);
  }

  @Test
  void aRecordWithNoBuilderHasItsDefaultsCheckedToo() throws IOException {
    assertThat(
            new Compilation(folder)
                .diagnostics("Keys", "record Keys(@Default(\"no\") boolean x) {}"))
        .containsExactly("1 The default of x must be true or false");
  }

  private Object resultOf(String source) throws Exception {
    return new Compilation(folder).resultOf("Keys", source);
  }
}
