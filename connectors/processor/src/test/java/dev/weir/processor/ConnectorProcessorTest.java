package dev.weir.processor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.error.ErrorCatalog;
import dev.weir.api.factory.ConnectorFactory;
import dev.weir.api.factory.FormatFactory;
import dev.weir.api.factory.NoSettings;
import dev.weir.api.factory.SinkFactory;
import dev.weir.api.factory.SourceFactory;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ServiceLoader;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class ConnectorProcessorTest {
  private static final String SINK =
      """
      @Connector("%s")
      public record %s(String name, @Default("2") int copies) implements RowSink {
        public Writer open(SinkContext context) { return (rows, token) -> WriteResult.WRITTEN; }

        public static Object result() {
          return new %sSinkFactory().create(new %2$sBuilder().name("n").build(), null);
        }
      }
      """;

  private Compilation compilation;

  @BeforeEach
  void useFolder(@TempDir Path folder) {
    compilation = new Compilation(folder);
  }

  @Test
  void aRecordThatIsASinkGetsItsBuilderFactoryAndServiceEntry() throws Exception {
    assertThat(compilation.resultOf("Spool", SINK.formatted("my_spool", "Spool", "MySpool")))
        .hasToString("Spool[name=n, copies=2]");
    assertThat(compilation.providersOf(SinkFactory.class))
        .containsExactly("demo.MySpoolSinkFactory");
  }

  @Test
  void anIncrementalBuildKeepsTheEntriesOfClassesThatStillExist() throws Exception {
    compilation.resultOf("A", SINK.formatted("a", "A", "A"));
    compilation.resultOf("B", SINK.formatted("b", "B", "B"));
    Files.delete(compilation.classes().resolve("demo/BSinkFactory.class"));

    compilation.resultOf("C", SINK.formatted("c", "C", "C"));

    assertThat(compilation.providersOf(SinkFactory.class))
        .containsExactly("demo.ASinkFactory", "demo.CSinkFactory");
  }

  @Test
  void aConstructorGetsItsArgumentsUnderEachKey() throws Exception {
    Object passed =
        compilation.resultOf(
            "Search",
            """
            public final class Search implements RowSink {
              record Keys(String index) {}
              private static String passed = "";

              @Connector({"elastic", "open"})
              Search(RowFormat json, Keys keys, FactoryContext context) {
                passed += " " + keys + " " + context.directory();
              }

              public Writer open(SinkContext context) { return null; }

              public static Object result() {
                FactoryContext context = new FactoryContext() {
                  public java.nio.file.Path directory() { return java.nio.file.Path.of("here"); }
                  public RowFormat writerFor(String extension) { passed += extension; return null; }
                };
                new OpenSinkFactory().create(new Search_KeysBuilder().index("i").build(), context);
                return passed;
              }
            }
            """);

    assertThat(passed).isEqualTo("jsonl Keys[index=i] here");
    assertThat(compilation.providersOf(SinkFactory.class))
        .containsExactly("demo.ElasticSinkFactory", "demo.OpenSinkFactory");
  }

  @Test
  @SuppressWarnings("unchecked") // The formats have no settings.
  void aFormatsReaderAndWriterShareOneFactory() throws Exception {
    String source =
        """
        final class Formats {
          @Connector(value = "both", fileExtensions = {"b", "bb"})
          static Format reader() { throw new IllegalStateException("reader"); }

          @Connector("both")
          static RowFormat writer(String extension) { throw new IllegalStateException(extension); }

          @Connector("half")
          static Format onlyReader() { return null; }
        }
        """;
    try (URLClassLoader loader = compilation.load("Formats", source)) {
      var both = (FormatFactory<NoSettings>) factory(FormatFactory.class, "both", loader);
      var half = (FormatFactory<NoSettings>) factory(FormatFactory.class, "half", loader);

      assertThat(both.fileExtensions()).containsExactly("b", "bb");
      assertThatThrownBy(() -> both.reader(new NoSettings())).hasMessage("reader");
      assertThatThrownBy(() -> both.writer(new NoSettings(), "bb")).hasMessage("bb");
      assertThat(half.fileExtensions()).containsExactly("half");
      assertThatThrownBy(() -> half.writer(new NoSettings(), ""))
          .hasMessageContaining("this format can only be read");
    }
  }

  @Test
  void listingAFactoryLoadsNeitherItsConnectorNorItsSettings() throws Exception {
    String source =
        """
        final class Feed implements Source {
          record Keys(String url) {}
          @Connector("feed") Feed(Keys keys) {}
          public SourceConnection connect(SourceContext context) { return null; }
          public boolean isFinite() { return true; }
        }
        """;
    try (URLClassLoader loader = compilation.load("Feed", source)) {
      Files.delete(compilation.classes().resolve("demo/Feed.class"));
      Files.delete(compilation.classes().resolve("demo/Feed$Keys.class"));

      assertThat(factory(SourceFactory.class, "feed", loader).name()).isEqualTo("feed");
    }
  }

  @Test
  void codesAreFoundInACatalogAndInAnyOtherClass() throws Exception {
    String source =
        """
        public record Ledger() {
          @Cause("The \\"month\\" is closed.")
          static final ErrorDescriptor CLOSED = code("record.period.closed");

          public static final class More implements ErrorCatalog {
            public static final ErrorDescriptor LOCKED = code("ledger.period.locked");
          }

          static ErrorDescriptor code(String code) {
            return new ErrorDescriptor(code, RecoveryHint.NEVER, Projection.BAD_RECORD, "M", "A.");
          }
        }
        """;
    try (URLClassLoader loader = compilation.load("Ledger", source)) {
      var codes = ErrorCatalog.load(loader);

      assertThat(codes).containsKey("ledger.period.locked");
      assertThat(codes.get("record.period.closed").cause()).isEqualTo("The \"month\" is closed.");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          @Connector("a") static Sink b() { return null; }         | Another Sink has the key a
          @Connector("B-c") static Sink b() { return null; }       | The key "B-c" is not in snake case
          @Connector("b") static String b() { return null; }       | java.lang.String is not a Source
          @Connector("b") Sink b() { return null; }                | @Connector goes on a record
          @Connector("b") private static Sink b() { return null; } | @Connector goes on a record
          @Connector("b") static class B {}                        | @Connector goes on a record
          @Connector("b") static Sink b(int n) { return null; }    | A pipeline file can only pass
          @Connector("a") static RowFormat b(Batching b) { return null; } | The reader and writer of a
          @Connector("b") record B(String description) {}          | This would replace description()
          @Connector("b") record B(Batching batch) {}              | Every sink takes batch
          @Cause("Why.") private static ErrorDescriptor b;         | @Cause goes on a static
          """)
  void aMistakeIsAnErrorAtItsLine(String member, String message) throws IOException {
    String source =
        """
        final class Mistakes {
          @Connector("a") static Sink sink() { return null; }
          @Connector("a") static Format reader() { return null; }
          %s
        }
        """
            .formatted(member);

    assertThat(compilation.diagnostics("Mistakes", source))
        .singleElement()
        .asString()
        .startsWith("4 " + message);
  }

  private static ConnectorFactory<?> factory(Class<?> service, String key, ClassLoader loader) {
    for (Object provider : ServiceLoader.load(service, loader)) {
      if (provider instanceof ConnectorFactory<?> factory && factory.name().equals(key)) {
        return factory;
      }
    }
    throw new AssertionError("No factory has the key " + key);
  }
}
