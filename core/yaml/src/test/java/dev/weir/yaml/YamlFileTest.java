package dev.weir.yaml;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.weir.api.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

final class YamlFileTest extends YamlCase {
  @Test
  void nodesKnowWhereTheyAre() {
    Node steps = parse("a: 1\nsteps:\n  - x: 1\n  - y:\n      2\n").get("steps");

    assertThat(((Node.Sequence) steps).items().get(1).get("y").location())
        .isEqualTo(new Location(folder.resolve("orders.yaml"), 4, 5, "steps[1].y"));
  }

  @Test
  void byteOrderMarkAndCrlfChangeNothing() {
    Node root = parse("\uFEFF---\r\na: one\r\nb: |\r\n  two\r\n  three\r\n");

    assertThat(text(root.get("a"))).isEqualTo("one");
    assertThat(text(root.get("b"))).isEqualTo("two\nthree\n");
    assertThat(root.get("b").location().line()).isEqualTo(3);
  }

  @Test
  void longTextOutsideTheBasicPlaneIsKept() {
    String faces = "x" + "😀".repeat(2_000);

    assertThat(text(parse("a: " + faces).get("a"))).isEqualTo(faces);
  }

  @Test
  void aliasIsLocatedByWhereItIsUsed() {
    Node root = parse("a: &inner 1\nb: &outer { c: *inner }\nd: &inner 2\ne: *outer\nf: *inner");

    assertThat(text(root.get("e").get("c"))).isEqualTo("1");
    assertThat(root.get("e").get("c").location().setting()).isEqualTo("e.c");
    assertThat(text(root.get("f"))).isEqualTo("2");
  }

  static Stream<Arguments> refusals() {
    StringBuilder doubling = new StringBuilder("a0: &a0 [x, x]\n");
    for (int i = 1; i < 40; i++) {
      doubling.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
    }
    return Stream.of(
        arguments("already given in line 1", "a: 1\nb: 2\na: 3"),
        arguments("spaces in place of tabs", "a:\n\tb: 1"),
        arguments("no-break space", "a:\n  b:\u00A01\n  c: 2"),
        arguments("backticks", "```yaml\na: 1\n```"),
        arguments("second document", "a: 1\n---\na: 2"),
        arguments("put ${...} in quotes", "a: { url: ${URL} }"),
        arguments("a comma ends the value", "types: { amount: decimal(18,2) }"),
        arguments("as a tag", "check: !active"),
        arguments("as a tag", "check: ! active"),
        arguments("whole value in quotes", "path: *.csv"),
        arguments("names no finished anchor", "a: &a [*a]"),
        arguments("a key must be text", "a: {{ name }}"),
        arguments("starts in line 1", "a: \"open\nb: 2\n"),
        arguments("control characters", "a: \0"),
        arguments("nested more than 64", "[".repeat(100_000)),
        arguments("over 100,000 parts", doubling.toString()),
        arguments("8 MiB", "? " + "k".repeat(500_000) + "\n: [" + "x,".repeat(90_000) + "]"),
        arguments("larger than 1 MiB", "#".repeat(YamlFile.MAX_BYTES + 1)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("refusals")
  void brokenFileGetsOneClearMessage(String message, String text) {
    parse(text);

    assertThat(onlyProblem()).contains("core.configuration.parse_failed", "orders.yaml", message);
  }

  @Tag("safe-output")
  @ParameterizedTest
  @ValueSource(
      strings = {"\"hunter2", "a: hunter2", "*hunter2", "!hunter2!x y", "@hunter2", "${hunter2"})
  void messagesNeverQuoteTheFile(String value) {
    parse("password: " + value + "\nnext: 1");

    assertThat(onlyProblem()).doesNotContain("hunter2");
    assertThat(problems.list().getFirst()).hasNoCause();
  }

  @Test
  void fileOfAnotherEncodingIsRefused() throws IOException {
    Path file = Files.writeString(folder.resolve("wide.yaml"), "a: 1", UTF_16);

    YamlFile.read(file, variables::get, problems);

    assertThat(onlyProblem()).contains("not UTF-8");
  }

  @Test
  void variablesAreFilledInAsText() {
    variables.put("ODD", "a: [b] # ${OTHER} $1 \\");
    variables.put("EMPTY", "");

    Node root = parse("a: <${ODD}>\nb: ${EMPTY:-x}${UNSET:-h:1}${EMPTY}\nc: $${ODD} $5 $$");

    assertThat(found()).isEmpty();
    assertThat(text(root.get("a"))).isEqualTo("<a: [b] # ${OTHER} $1 \\>");
    assertThat(text(root.get("b"))).isEqualTo("xh:1");
    assertThat(text(root.get("c"))).isEqualTo("${ODD} $5 $$");
  }

  @Test
  void everyUnsetVariableIsNamed() {
    parse("a: 1 # ${COMMENT}\nurl: ${HOST}:${PORT}");

    assertThat(found()).containsExactly("2 url missing", "2 url missing");
    assertThat(problems.list().getLast()).hasMessageContaining("PORT");
  }

  @Test
  void secretFromAFileIsReadAtEachUse() throws IOException {
    Path file = write("token", "first\r\n");
    Secret secret = ((Node.Scalar) parse("a: Bearer ${file:token}").get("a")).secret();
    assertThat(secret.reveal()).isEqualTo("Bearer first");

    write("token", "second\n");
    assertThat(secret.reveal()).isEqualTo("Bearer second");

    Files.delete(file);
    assertThatThrownBy(secret::reveal)
        .hasMessageContainingAll("auth.credentials.invalid", "does not exist", "line: 1");
  }

  private static String text(Node node) {
    return ((Node.Scalar) node).text();
  }
}
