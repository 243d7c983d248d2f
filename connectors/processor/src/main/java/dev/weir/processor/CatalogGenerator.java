package dev.weir.processor;

import dev.weir.api.error.Cause;
import dev.weir.api.error.ErrorCatalog;
import dev.weir.api.error.ErrorDescriptor;
import java.util.Set;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;

/**
 * Lists each {@link ErrorCatalog} as a service. Any other class that has constants with a {@link
 * Cause} gets a catalog that refers to them.
 */
record CatalogGenerator(Elements elements, GeneratedFiles files) {
  void write(TypeElement type) {
    if (isCatalog(type)) {
      files.addService(ErrorCatalog.class, elements.getBinaryName(type).toString());
      return;
    }
    StringBuilder constants = new StringBuilder();
    for (VariableElement field : ElementFilter.fieldsIn(type.getEnclosedElements())) {
      Cause cause = field.getAnnotation(Cause.class);
      if (cause != null) {
        constants.append(constant(type, field, cause));
      }
    }
    if (!constants.isEmpty()) {
      // The next round finds this class, and lists it.
      String name = GeneratedFiles.nameFor(type, "Catalog");
      files.writeClass(
          type,
          name,
          """
          /** The error codes of {@code %s}. */
          @SuppressWarnings("all")
          public final class %s implements dev.weir.api.error.ErrorCatalog {
          %s}
          """
              .formatted(type.getSimpleName(), name, constants));
    }
  }

  private static boolean isCatalog(TypeElement type) {
    return type.getKind() == ElementKind.CLASS
        && type.getModifiers().contains(Modifier.PUBLIC)
        && !type.getModifiers().contains(Modifier.ABSTRACT)
        && type.getInterfaces().stream()
            .anyMatch(each -> each.toString().equals(ErrorCatalog.class.getName()));
  }

  private String constant(TypeElement owner, VariableElement field, Cause cause) {
    Set<Modifier> modifiers = field.getModifiers();
    if (!modifiers.contains(Modifier.STATIC)
        || modifiers.contains(Modifier.PRIVATE)
        || !field.asType().toString().equals(ErrorDescriptor.class.getName())) {
      throw new SourceError(field, "@Cause goes on a static ErrorDescriptor that is not private");
    }
    return """
      @dev.weir.api.error.Cause(%s)
      public static final dev.weir.api.error.ErrorDescriptor %s = %s.%2$s;
    """
        .formatted(elements.getConstantExpression(cause.value()), field.getSimpleName(), owner);
  }
}
