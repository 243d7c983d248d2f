package dev.weir.acceptance;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.conditions.ArchConditions.onlyHaveDependenciesWhere;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.ArchRule;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What each module may use. Every rule is also shown classes that break it. */
final class ArchitectureTest {
  private static final String ROOT = "dev.weir";

  /** What every module may use, and all that a format or a connector may. */
  private static final Set<String> BASE = Set.of("api", "toolkit");

  /** The modules that are no formats or connectors, and what else each may use. */
  private static final Map<String, Set<String>> ARROWS =
      Map.of(
          "binding", Set.of(),
          "engine", Set.of("binding"),
          "replay", Set.of("binding", "engine", "json", "file"),
          "weir", Set.of("binding", "engine", "json", "file", "replay"),
          "yaml", Set.of("binding", "engine", "json", "file", "replay", "weir"),
          "steps", Set.of("binding", "engine", "json", "weir", "yaml"),
          "server", Set.of("engine", "json", "replay", "weir", "yaml", "steps"),
          "cli",
              Set.of(
                  "engine", "json", "file", "jdbc", "kafka", "mqtt", "replay", "weir", "yaml",
                  "steps", "server"),
          "testkit", Set.of("binding", "engine"));

  /**
   * HttpCore publishes its connections and parsers under {@code impl}. Only the shaded transport's
   * own builder can bind a gRPC server to one host.
   */
  private static final String PUBLIC_DESPITE_THEIR_PACKAGE =
      "org\\.apache\\.hc\\.core5\\.http\\.impl\\.io\\.\\w+|io\\.grpc\\..*\\.NettyServerBuilder";

  private static final JavaClasses PRODUCT = DocumentedApi.importProduct();

  @SuppressWarnings("ImmutableEnumChecker") // Rules are immutable, but do not say so.
  enum Rule {
    MODULE_ARROWS(
        classes()
            .that()
            .resideOutsideOfPackage("dev.weir.examples..")
            .should(
                onlyHaveDependenciesWhere(
                    DescribedPredicate.describe(
                        "an arrow allows it", ArchitectureTest::followsAnArrow)))),
    API_HAS_NO_THIRD_PARTY_TYPES(
        classes()
            .that()
            .resideInAPackage("dev.weir.api..")
            .should()
            .onlyDependOnClassesThat(
                resideInAnyPackage("dev.weir.api..", "java..", "javax.net..", "org.jspecify.."))),
    ONLY_BINDING_AND_STEPS_EMIT_BYTECODE(
        noClasses()
            .that()
            .resideOutsideOfPackages("dev.weir.binding..", "dev.weir.steps..")
            .should()
            .dependOnClassesThat()
            .resideInAPackage("java.lang.classfile..")),
    NO_INTERNAL_CLASSES_OF_LIBRARIES(
        noClasses()
            .should()
            .dependOnClassesThat(
                resideInAnyPackage(
                        "..internal..",
                        "..internals..",
                        "..impl..",
                        "..shaded..",
                        "sun..",
                        "org.apache.kafka.common.(message|protocol|requests|utils)..")
                    .and(DescribedPredicate.not(nameMatching(PUBLIC_DESPITE_THEIR_PACKAGE))))),
    NO_PACKAGE_CYCLES(slices().matching("dev.(**)").should().beFreeOfCycles()),
    PACKAGES_ARE_NAMED_FOR_THEIR_JOB(
        noClasses().should().resideInAnyPackage("..util..", "..utils..", "..common..", "..impl.."));

    private final ArchRule rule;

    Rule(ArchRule rule) {
      this.rule = rule;
    }
  }

  @Test
  void everyModuleIsLookedAt() {
    assertThat(PRODUCT.stream().map(ArchitectureTest::module).distinct())
        .containsAll(ARROWS.keySet())
        .contains("json", "avro", "csv", "text", "file", "kafka", "clickhouse", "jdbc");
  }

  @Test
  void noTwoPublishedClassesShareAName() {
    assertThat(
            PRODUCT.stream()
                .filter(type -> type.isTopLevelClass() && DocumentedApi.isPublished(type))
                .map(JavaClass::getSimpleName)
                .filter(name -> !name.equals("package-info")))
        .isNotEmpty()
        .doesNotHaveDuplicates();
  }

  @Test
  void everyClassThatTheArchitecturePageNamesExists() throws IOException {
    String page = Files.readString(DocumentedApi.CHECKOUT.resolve("docs/architecture.md"));
    Set<String> existing = PRODUCT.stream().map(JavaClass::getSimpleName).collect(toSet());
    List<String> named =
        Pattern.compile("`([A-Z][a-z]\\w*)[`.]")
            .matcher(page)
            .results()
            .map(name -> name.group(1))
            .toList();

    assertThat(named).isNotEmpty();
    assertThat(named)
        .filteredOn(name -> !existing.contains(name) && !name.matches(".*(Test|IT)"))
        .isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void productKeeps(Rule rule) {
    rule.rule.check(PRODUCT);
  }

  @ParameterizedTest(name = "{0}: {1} uses {2}")
  @CsvSource({
    "MODULE_ARROWS, dev.weir.kafka.Bad, dev.weir.engine.Engine",
    "MODULE_ARROWS, dev.weir.avro.Bad, dev.weir.binding.Binder",
    "MODULE_ARROWS, dev.weir.file.Bad, dev.weir.json.Json",
    "MODULE_ARROWS, dev.weir.newcomer.Bad, dev.weir.Pipeline",
    "MODULE_ARROWS, dev.weir.binding.Bad, dev.weir.engine.Engine",
    "MODULE_ARROWS, dev.weir.Bad, dev.weir.kafka.KafkaSource",
    "API_HAS_NO_THIRD_PARTY_TYPES, dev.weir.api.sink.Bad, org.apache.avro.Schema",
    "ONLY_BINDING_AND_STEPS_EMIT_BYTECODE, dev.weir.engine.Bad, java.lang.classfile.ClassFile",
    "MODULE_ARROWS, dev.weir.api.Bad, dev.weir.toolkit.disk.Disk",
    "NO_INTERNAL_CLASSES_OF_LIBRARIES, dev.weir.avro.Bad, org.apache.avro.util.internal.Accessor",
    "PACKAGES_ARE_NAMED_FOR_THEIR_JOB, dev.weir.engine.util.Bad, java.lang.String"
  })
  void ruleCatchesAnOffender(Rule rule, String offender, String used, @TempDir Path directory)
      throws IOException {
    writeClass(directory, offender, used);

    assertCaught(rule, directory, offender);
  }

  @Test
  void cycleBetweenAPackageAndItsChildIsCaught(@TempDir Path directory) throws IOException {
    writeClass(directory, "dev.weir.engine.Hen", "dev.weir.engine.nest.Egg");
    writeClass(directory, "dev.weir.engine.nest.Egg", "dev.weir.engine.Hen");

    assertCaught(Rule.NO_PACKAGE_CYCLES, directory, "dev.weir.engine.Hen");
  }

  private static void assertCaught(Rule rule, Path directory, String offender) {
    JavaClasses offenders = new ClassFileImporter().importPath(directory);
    assertThatThrownBy(() -> rule.rule.check(offenders))
        .hasMessageContainingAll("Architecture Violation", offender);
  }

  private static void writeClass(Path directory, String name, String fieldType) throws IOException {
    byte[] bytes =
        ClassFile.of()
            .build(ClassDesc.of(name), type -> type.withField("used", ClassDesc.of(fieldType), 0));
    Files.write(directory.resolve(name + ".class"), bytes);
  }

  private static boolean followsAnArrow(Dependency dependency) {
    JavaClass target = dependency.getTargetClass().getBaseComponentType();
    if (!target.getName().startsWith(ROOT + ".")) {
      return true;
    }
    String from = module(dependency.getOriginClass());
    String to = module(target);
    return from.equals(to)
        || (BASE.contains(to) && !from.equals("api"))
        || ARROWS.getOrDefault(from, Set.of()).contains(to);
  }

  /**
   * The first package under the root, except that the root and {@code process} are the module
   * {@code weir}.
   */
  private static String module(JavaClass type) {
    String[] parts = type.getPackageName().split("\\.", -1);
    String first = parts[Math.min(2, parts.length - 1)];
    return first.equals("process") ? "weir" : first;
  }
}
