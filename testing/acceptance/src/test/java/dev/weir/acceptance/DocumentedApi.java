package dev.weir.acceptance;

import static com.tngtech.archunit.core.domain.JavaModifier.PROTECTED;
import static com.tngtech.archunit.core.domain.JavaModifier.PUBLIC;
import static java.util.Comparator.comparing;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeModel;
import java.lang.classfile.MethodTransform;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * The classes that users may rely on: all of {@code dev.weir.api}, the public classes that the
 * manual or an example project names, and those that appear in their signatures.
 */
final class DocumentedApi {
  static final Path CHECKOUT = Path.of("../..");
  static final Path RELEASED = Path.of("src/test/resources/released-api.jar");

  private static final Pattern CODE = Pattern.compile("(?s)```java.*?```|`[^`\n]+`");
  private static final Pattern CLASS_NAME = Pattern.compile("(?<![\\w/-])[A-Z]\\w+");

  /** The one exception is public only for pipeline files and the annotation processor. */
  private static final Pattern API_PACKAGES =
      Pattern.compile("dev\\.weir\\.api(?!\\.config\\.model).*");

  private static final Pattern NOT_PUBLISHED =
      Pattern.compile("dev\\.weir\\.(acceptance|examples|testservers)\\..*");

  private DocumentedApi() {}

  /** Weir's classes on the class path, without this module's. */
  static JavaClasses importProduct() {
    return new ClassFileImporter()
        .withImportOption(location -> !location.contains("/dev/weir/acceptance/"))
        .importPackages("dev.weir");
  }

  static boolean isPublished(JavaClass type) {
    return !NOT_PUBLISHED.matcher(type.getName()).matches();
  }

  static Set<JavaClass> of(JavaClasses product, Path checkout) throws IOException {
    Set<String> named = namesInManual(checkout);
    Set<JavaClass> api = new TreeSet<>(comparing(JavaClass::getName));
    for (JavaClass type : product) {
      boolean isNamed =
          API_PACKAGES.matcher(type.getPackageName()).matches()
              || named.contains(type.getSimpleName());
      if (isNamed && type.isTopLevelClass() && isVisible(type)) {
        addWithSignatures(type, product, api);
      }
    }
    return api;
  }

  /** A jar of the classes, without the code of their methods. */
  static byte[] signaturesOf(Collection<JavaClass> types) throws IOException {
    ClassTransform withoutCode =
        ClassTransform.transformingMethods(MethodTransform.dropping(CodeModel.class::isInstance));
    ClassFile classFiles = ClassFile.of(ClassFile.ConstantPoolSharingOption.NEW_POOL);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream jar = new ZipOutputStream(bytes)) {
      for (JavaClass type : types) {
        ZipEntry entry = new ZipEntry(type.getName().replace('.', '/') + ".class");
        entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
        jar.putNextEntry(entry);
        try (InputStream in = type.getSource().orElseThrow().getUri().toURL().openStream()) {
          jar.write(classFiles.transformClass(classFiles.parse(in.readAllBytes()), withoutCode));
        }
      }
    }
    return bytes.toByteArray();
  }

  /** The classes that a user sees in the declaration of this one, and of its visible members. */
  static Stream<JavaClass> exposedBy(JavaClass type) {
    Stream<JavaClass> ofSupertypes =
        Stream.concat(type.getSuperclass().stream(), type.getInterfaces().stream())
            .map(JavaType::getAllInvolvedRawTypes)
            .flatMap(Set::stream);
    Stream<JavaClass> ofMembers =
        type.getMembers().stream()
            .filter(DocumentedApi::isVisible)
            .map(JavaMember::getAllInvolvedRawTypes)
            .flatMap(Set::stream);
    return Stream.concat(ofSupertypes, ofMembers);
  }

  private static void addWithSignatures(JavaClass type, JavaClasses product, Set<JavaClass> api) {
    if (!product.contain(type.getName()) || !isPublished(type) || !api.add(type)) {
      return;
    }
    Stream<JavaClass> nested =
        product.stream()
            .filter(other -> other.getEnclosingClass().orElse(null) == type && isVisible(other));
    Stream.concat(exposedBy(type), nested).forEach(next -> addWithSignatures(next, product, api));
  }

  private static boolean isVisible(HasModifiers declaration) {
    return declaration.getModifiers().contains(PUBLIC)
        || declaration.getModifiers().contains(PROTECTED);
  }

  /** The architecture page is for maintainers, and names classes that are not for users. */
  private static Set<String> namesInManual(Path checkout) throws IOException {
    Set<String> names = new HashSet<>();
    for (String folder : Set.of("README.md", "docs", "examples/connector", "examples/embedded")) {
      try (Stream<Path> files = Files.walk(checkout.resolve(folder))) {
        for (Path file : files.toList()) {
          String name = file.getFileName().toString();
          if (name.endsWith(".java")) {
            matches(CLASS_NAME, Files.readString(file)).forEach(names::add);
          } else if (name.endsWith(".md") && !name.equals("architecture.md")) {
            matches(CODE, Files.readString(file))
                .flatMap(code -> matches(CLASS_NAME, code))
                .forEach(names::add);
          }
        }
      }
    }
    return names;
  }

  private static Stream<String> matches(Pattern pattern, String text) {
    return pattern.matcher(text).results().map(MatchResult::group);
  }
}
