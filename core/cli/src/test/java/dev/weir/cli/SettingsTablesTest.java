package dev.weir.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.config.model.DefaultText;
import dev.weir.api.config.model.ScalarKind;
import dev.weir.api.config.model.SettingKey;
import dev.weir.api.factory.ConnectorFactory;
import dev.weir.api.factory.FormatFactory;
import dev.weir.api.factory.SinkFactory;
import dev.weir.api.factory.SourceFactory;
import dev.weir.api.net.ClientTls;
import dev.weir.api.net.ServerTls;
import dev.weir.api.sink.Batching;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The settings tables of the reference pages are what the settings records say.
 *
 * <p>A table stands between {@code <!-- settings: NAME -->} and {@code <!-- /settings -->}. The
 * name is a connector, such as {@code sink.kafka}, or the class of any settings record. After it,
 * {@code only a, b} or {@code except a, b} selects keys. {@code -Dweir.rewrite=true} writes the
 * tables anew, and {@code -Dweir.pages=kafka,mqtt} limits that to some pages.
 */
final class SettingsTablesTest {
  private static final Path DOCS = Workspace.CHECKOUT.resolve("docs");
  private static final String REWRITE = "weir.rewrite";
  private static final String END = "<!-- /settings -->";
  private static final Pattern TABLE =
      Pattern.compile(
          "(?<start><!-- settings: (?<name>\\S+)(?: (?<mode>only|except) (?<keys>[\\w, ]+))? -->)"
              + "(?s:.*?)"
              + END);
  private static final Map<Class<?>, String> LINKS =
      Map.of(
          Batching.class, "yaml.md#batches",
          ClientTls.class, "yaml.md#tls",
          ServerTls.class, "yaml.md#tls");
  private static final Map<String, Class<?>> CONNECTORS = connectors();

  static List<String> pages() throws IOException {
    try (Stream<Path> files = Files.list(DOCS)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.endsWith(".md"))
          .sorted()
          .toList();
    }
  }

  static Stream<String> chosenPages() throws IOException {
    String chosen = System.getProperty("weir.pages");
    return chosen == null
        ? pages().stream()
        : Stream.of(chosen.split(",")).map(name -> name + ".md");
  }

  @ParameterizedTest
  @MethodSource("chosenPages")
  void theTablesOfAPageAreCurrent(String name) throws IOException {
    Path page = DOCS.resolve(name);
    String current =
        TABLE
            .matcher(Files.readString(page))
            .replaceAll(marker -> Matcher.quoteReplacement(table(marker)));
    if (Boolean.getBoolean(REWRITE)) {
      Files.writeString(page, current);
    }

    assertThat(page).as("the page, which -D%s=true writes anew", REWRITE).hasContent(current);
  }

  @Test
  void everySettingOfEveryConnectorIsInATable() throws IOException {
    Set<String> documented = new HashSet<>();
    for (String name : pages()) {
      for (MatchResult marker :
          TABLE.matcher(Files.readString(DOCS.resolve(name))).results().toList()) {
        selectedKeys(marker).forEach(key -> documented.add(label(key)));
      }
    }

    assertThat(CONNECTORS).containsKeys("source.kafka", "format.csv", "sink.file");
    assertThat(
            CONNECTORS.values().stream()
                .flatMap(type -> SettingKey.allOf(type).stream())
                .map(SettingsTablesTest::label)
                .distinct())
        .filteredOn(setting -> !documented.contains(setting))
        .as("settings that no page has in a table")
        .isEmpty();
  }

  private static String table(MatchResult marker) {
    StringBuilder table = new StringBuilder(marker.group("start"));
    table.append("\n| Setting | Default | Meaning |\n| --- | --- | --- |\n");
    for (SettingKey key : selectedKeys(marker)) {
      String link = LINKS.get(key.component().getType());
      String name = link == null ? code(key.name()) : "[" + code(key.name()) + "](" + link + ")";
      table.append("| %s | %s | %s |\n".formatted(name, defaultOf(key), meaningOf(key)));
    }
    return table.append(END).toString();
  }

  private static List<SettingKey> selectedKeys(MatchResult marker) {
    List<SettingKey> keys = SettingKey.allOf(recordNamed(marker.group("name")));
    if (marker.group("mode") == null) {
      return keys;
    }
    List<String> named = List.of(marker.group("keys").split(", *"));
    assertThat(keys).map(SettingKey::name).as(marker.group("start")).containsAll(named);
    boolean only = marker.group("mode").equals("only");
    return keys.stream().filter(key -> named.contains(key.name()) == only).toList();
  }

  private static String defaultOf(SettingKey key) {
    String text = key.defaultText();
    if (text == null) {
      return key.isRequired() ? "required" : "";
    }
    if (key.component().getType().isRecord()) {
      Map<String, String> given = DefaultText.entries(text);
      List<String> entries = new ArrayList<>();
      for (SettingKey nested : SettingKey.allOf(key.component().getType())) {
        String value = given.getOrDefault(nested.name(), nested.defaultText());
        if (value != null) {
          entries.add(nested.name() + ": " + value);
        }
      }
      text = "{" + String.join(", ", entries) + "}";
    }
    return List.of("", "[]", "{}").contains(text) ? "" : code(text);
  }

  /** The description, and an enum's choices unless the description names them all. */
  private static String meaningOf(SettingKey key) {
    assertThat(key.description()).as("the @Setting of " + label(key)).isNotBlank();
    String meaning = key.description().replace("|", "\\|");
    Class<?> type = key.component().getType();
    if (!type.isEnum()
        || ScalarKind.choices(type).stream()
            .map(SettingsTablesTest::code)
            .allMatch(meaning::contains)) {
      return meaning;
    }
    return ScalarKind.choices(type).stream()
        .map(SettingsTablesTest::code)
        .collect(joining(", ", meaning + " One of ", "."));
  }

  private static String code(String text) {
    return "`" + text + "`";
  }

  /** A source and a sink of one package may share a row, if the key has one default in both. */
  private static String label(SettingKey key) {
    String home = key.component().getDeclaringRecord().getPackageName();
    return home + " " + key.name() + " " + defaultOf(key);
  }

  private static Class<?> recordNamed(String name) {
    try {
      return CONNECTORS.containsKey(name) ? CONNECTORS.get(name) : Class.forName(name);
    } catch (ClassNotFoundException e) {
      throw new AssertionError(name + " is neither a class nor one of " + CONNECTORS.keySet(), e);
    }
  }

  private static Map<String, Class<?>> connectors() {
    Map<String, Class<?>> records = new TreeMap<>();
    addAll("source.", SourceFactory.class, records);
    addAll("format.", FormatFactory.class, records);
    addAll("sink.", SinkFactory.class, records);
    return records;
  }

  private static void addAll(String prefix, Class<?> service, Map<String, Class<?>> records) {
    for (Object provider : ServiceLoader.load(service)) {
      ConnectorFactory<?> factory = (ConnectorFactory<?>) provider;
      records.put(prefix + factory.name(), factory.settingsType());
    }
  }
}
