package dev.weir.processor;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.weir.api.config.Connector;
import dev.weir.api.factory.FactoryContext;
import dev.weir.api.factory.FormatFactory;
import dev.weir.api.factory.NoSettings;
import dev.weir.api.factory.SinkFactory;
import dev.weir.api.factory.SourceFactory;
import dev.weir.api.format.Format;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Source;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/**
 * Generates a factory for each key, such as {@code KafkaSinkFactory}, and lists it as a service.
 */
final class FactoryGenerator {
  private static final String CREATE =
      "create(%s settings, dev.weir.api.factory.FactoryContext context)";
  private static final List<Product> PRODUCTS =
      List.of(
          new Product(Source.class, SourceFactory.class, CREATE),
          new Product(Sink.class, SinkFactory.class, CREATE),
          new Product(Format.class, FormatFactory.class, "reader(%s settings)"),
          new Product(
              RowFormat.class, FormatFactory.class, "writer(%s settings, String fileExtension)"));

  private final Elements elements;
  private final Types types;
  private final GeneratedFiles files;
  private final Map<String, Factory> factoriesByName = new LinkedHashMap<>();

  /** What a {@link Connector} can make, and the factory's method that returns it. */
  private record Product(Class<?> type, Class<?> service, String signature) {}

  /** One class to generate. That of a format collects both its reader and its writer. */
  private record Factory(
      String key,
      Class<?> service,
      Element origin,
      TypeElement settings,
      Map<Product, String> methods,
      Set<String> fileExtensions) {
    Factory(String key, Class<?> service, Element origin, TypeElement settings) {
      this(key, service, origin, settings, new LinkedHashMap<>(), new LinkedHashSet<>());
    }
  }

  FactoryGenerator(Elements elements, Types types, GeneratedFiles files) {
    this.elements = elements;
    this.types = types;
    this.files = files;
  }

  /** Adds an element that has {@link Connector}, and returns its settings record. */
  TypeElement add(Element annotated) {
    TypeElement settings = settingsOf(annotated);
    TypeMirror made = typeMadeBy(annotated);
    List<Product> products =
        PRODUCTS.stream()
            .filter(product -> types.isAssignable(made, elementOf(product.type).asType()))
            .toList();
    if (products.isEmpty()) {
      throw new SourceError(annotated, made + " is not a Source, Sink, Format or RowFormat");
    }
    for (String key : annotated.getAnnotation(Connector.class).value()) {
      if (!key.matches("[a-z][a-z0-9]*(_[a-z0-9]+)*")) {
        throw new SourceError(annotated, "The key \"" + key + "\" is not in snake case");
      }
      products.forEach(product -> add(key, product, annotated, settings));
    }
    return settings;
  }

  void write() {
    factoriesByName.forEach(
        (name, factory) ->
            files.addService(
                factory.service, files.writeClass(factory.origin, name, source(name, factory))));
  }

  private void add(String key, Product product, Element annotated, TypeElement settings) {
    String name = camelCase(key) + product.service.getSimpleName();
    Factory factory =
        factoriesByName.computeIfAbsent(
            name, _ -> new Factory(key, product.service, annotated, settings));
    String signature = product.type.getName() + " " + product.signature.formatted(settings);
    String method = method(signature, expression(annotated, settings, product));
    if (factory.methods.put(product, method) != null) {
      throw new SourceError(
          annotated, "Another %s has the key %s".formatted(product.type.getSimpleName(), key));
    }
    if (!factory.settings.equals(settings)) {
      throw new SourceError(annotated, "The reader and writer of " + key + " must share a record");
    }
    factory.fileExtensions.addAll(
        List.of(annotated.getAnnotation(Connector.class).fileExtensions()));
  }

  private TypeElement settingsOf(Element annotated) {
    Set<Modifier> modifiers = annotated.getModifiers();
    boolean isCallable =
        annotated.getKind() == ElementKind.RECORD
            || annotated.getKind() == ElementKind.CONSTRUCTOR
            || (annotated.getKind() == ElementKind.METHOD && modifiers.contains(Modifier.STATIC));
    if (!isCallable || modifiers.contains(Modifier.PRIVATE)) {
      throw new SourceError(
          annotated,
          "@Connector goes on a record, constructor or static method that is not private");
    }
    if (!(annotated instanceof ExecutableElement method)) {
      checkAccessors((TypeElement) annotated);
      return (TypeElement) annotated;
    }
    for (VariableElement parameter : method.getParameters()) {
      if (types.asElement(parameter.asType()) instanceof TypeElement type
          && type.getKind() == ElementKind.RECORD) {
        return type;
      }
    }
    return elementOf(NoSettings.class);
  }

  /** Refuses two components that would compile, but mislead, in a record that is the connector. */
  private static void checkAccessors(TypeElement connector) {
    boolean overridesBatching =
        ElementFilter.methodsIn(connector.getEnclosedElements()).stream()
            .anyMatch(method -> method.getSimpleName().contentEquals("batching"));
    for (SettingElement setting : SettingElement.allOf(connector)) {
      if (setting.name().equals("description")) {
        throw setting.error(
            "This would replace description(), which identifies the connector. Rename it.");
      }
      if (setting.name().equals("batch")
          && setting.type().toString().endsWith("Batching")
          && !overridesBatching) {
        throw setting.error("Every sink takes batch. Remove this, or return it from batching().");
      }
    }
  }

  private static TypeMirror typeMadeBy(Element annotated) {
    return switch (annotated.getKind()) {
      case METHOD -> ((ExecutableElement) annotated).getReturnType();
      case CONSTRUCTOR -> requireNonNull(annotated.getEnclosingElement()).asType();
      default -> annotated.asType();
    };
  }

  /** The Java expression that makes the product, inside the factory's method. */
  private String expression(Element annotated, TypeElement settings, Product product) {
    if (!(annotated instanceof ExecutableElement method)) {
      return "settings";
    }
    Element owner = method.getEnclosingElement();
    String callee =
        method.getKind() == ElementKind.CONSTRUCTOR
            ? "new " + owner
            : owner + "." + method.getSimpleName();
    return method.getParameters().stream()
        .map(parameter -> argument(parameter, settings, product))
        .collect(joining(", ", callee + "(", ")"));
  }

  private String argument(VariableElement parameter, TypeElement settings, Product product) {
    Map<Element, String> available = new LinkedHashMap<>(Map.of(settings, "settings"));
    if (product.type == RowFormat.class) {
      available.put(elementOf(String.class), "fileExtension");
    } else if (product.type != Format.class) {
      available.put(elementOf(FactoryContext.class), "context");
      available.put(elementOf(RowFormat.class), "context.writerFor(\"jsonl\")");
    }
    String argument = available.get(types.asElement(parameter.asType()));
    if (argument == null) {
      throw new SourceError(parameter, "A pipeline file can only pass " + available.keySet());
    }
    return argument;
  }

  private String source(String name, Factory factory) {
    List<String> methods = new ArrayList<>();
    TypeElement settings = factory.settings;
    methods.add(method("String name()", elements.getConstantExpression(factory.key)));
    methods.add(method("Class<" + settings + "> settingsType()", settings + ".class"));
    methods.add(method("Object newSettings(Object[] components)", construction(settings)));
    methods.addAll(factory.methods.values());
    if (factory.service == FormatFactory.class) {
      Set<String> extensions =
          factory.fileExtensions.isEmpty() ? Set.of(factory.key) : factory.fileExtensions;
      String quoted =
          extensions.stream().map(elements::getConstantExpression).collect(joining(", "));
      methods.add(
          method("java.util.List<String> fileExtensions()", "java.util.List.of(" + quoted + ")"));
      String values = new DefaultCompiler(elements, types).defaultsOf(settings);
      methods.add(
          method("Object newDefaultSettings()", "newSettings(new Object[] {" + values + "})"));
    }
    return """
    /** Makes {@code %s} a key of pipeline files. */
    @SuppressWarnings({"all", "static", "unchecked"})
    public final class %s implements %s<%s> {%s}
    """
        .formatted(
            factory.key, name, factory.service.getName(), settings, String.join("", methods));
  }

  private static String construction(TypeElement settings) {
    List<String> arguments = new ArrayList<>();
    for (SettingElement setting : SettingElement.allOf(settings)) {
      arguments.add("\n        (" + setting.type() + ") components[" + arguments.size() + "]");
    }
    return "new " + settings + "(" + String.join(",", arguments) + ")";
  }

  private static String method(String signature, String result) {
    return "\n  @Override\n  public " + signature + " {\n    return " + result + ";\n  }\n";
  }

  private static String camelCase(String key) {
    return Arrays.stream(key.split("_"))
        .map(word -> word.substring(0, 1).toUpperCase(Locale.ROOT) + word.substring(1))
        .collect(joining());
  }

  private TypeElement elementOf(Class<?> type) {
    return elements.getTypeElement(type.getName());
  }
}
