package dev.weir.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.model.JApiBehavior;
import japicmp.model.JApiChangeStatus;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibility;
import japicmp.model.JApiParameter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the {@link DocumentedApi} to that of the last release, with japicmp. */
final class CompatibilityTest {
  private static final Path INTENDED_BREAKS = Path.of("src/test/resources/intended-breaks.txt");
  private static final JavaClasses PRODUCT = DocumentedApi.importProduct();

  @Test
  void everyBreakSinceTheReleaseIsListedAsIntended() throws IOException {
    if (Boolean.getBoolean("weir.release")) {
      Set<JavaClass> api = DocumentedApi.of(PRODUCT, DocumentedApi.CHECKOUT);
      Files.write(DocumentedApi.RELEASED, DocumentedApi.signaturesOf(api));
      Files.writeString(INTENDED_BREAKS, "");
    }
    List<String> intended =
        Files.readAllLines(INTENDED_BREAKS).stream()
            .filter(line -> !line.isBlank() && !line.startsWith("#"))
            .toList();

    assertThat(breaksIn(PRODUCT.stream().toList())).containsExactlyInAnyOrderElementsOf(intended);
  }

  @Test
  void removingADocumentedClassIsABreak() throws IOException {
    List<JavaClass> rest = PRODUCT.stream().filter(type -> !isNamed(type, "KafkaSink")).toList();

    assertThat(breaksIn(rest)).contains("dev.weir.kafka.KafkaSink CLASS_REMOVED");
  }

  @Test
  void usersNeedNoTypeOfTheEngine() throws IOException {
    Set<JavaClass> api = DocumentedApi.of(PRODUCT, DocumentedApi.CHECKOUT);
    Stream<String> leaks =
        api.stream()
            .flatMap(
                type ->
                    Stream.concat(Stream.of(type), DocumentedApi.exposedBy(type))
                        .filter(exposed -> exposed.getName().startsWith("dev.weir.engine."))
                        .map(exposed -> type.getName() + " exposes " + exposed.getName()));

    assertThat(api).anyMatch(type -> isNamed(type, "RunningPipeline"));
    assertThat(leaks).isEmpty();
  }

  private static boolean isNamed(JavaClass type, String simpleName) {
    return type.getSimpleName().equals(simpleName);
  }

  /** One line for each class or member that a program written for the release could miss. */
  private static Set<String> breaksIn(List<JavaClass> classes) throws IOException {
    JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
    options.setClassPathMode(JarArchiveComparatorOptions.ClassPathMode.TWO_SEPARATE_CLASSPATHS);
    options.getIgnoreMissingClasses().setIgnoreAllMissingClasses(true);
    List<JApiClass> compared =
        new JarArchiveComparator(options)
            .compare(
                new JApiCmpArchive(Files.readAllBytes(DocumentedApi.RELEASED), "0", "released"),
                new JApiCmpArchive(DocumentedApi.signaturesOf(classes), "0", "current"));

    Set<String> breaks = new TreeSet<>();
    for (JApiClass type : compared) {
      String name = type.getFullyQualifiedName();
      if (type.getChangeStatus() == JApiChangeStatus.REMOVED) {
        breaks.add(name + " CLASS_REMOVED");
      } else if (type.getChangeStatus() != JApiChangeStatus.NEW) {
        addBreaks(name, type, breaks);
        addBreaks(name, type.getSuperclass(), breaks);
        type.getInterfaces().forEach(supertype -> addBreaks(name, supertype, breaks));
        type.getFields().forEach(field -> addBreaks(name + "#" + field.getName(), field, breaks));
        Stream.concat(type.getConstructors().stream(), type.getMethods().stream())
            .forEach(member -> addBreaks(name + "#" + signatureOf(member), member, breaks));
      }
    }
    return breaks;
  }

  private static void addBreaks(String name, JApiCompatibility element, Set<String> breaks) {
    element.getCompatibilityChanges().stream()
        .filter(change -> !change.isBinaryCompatible() || !change.isSourceCompatible())
        .forEach(change -> breaks.add(name + " " + change.getType()));
  }

  private static String signatureOf(JApiBehavior member) {
    List<String> parameters = member.getParameters().stream().map(JApiParameter::getType).toList();
    String signature = member.getName() + "(" + String.join(",", parameters) + ")";
    return signature.replaceAll("[a-z]+\\.", "");
  }
}
