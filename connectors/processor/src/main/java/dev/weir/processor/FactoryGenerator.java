package dev.weir.processor;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.weir.api.config.Connector;
import dev.weir.api.config.FactoryContext;
import dev.weir.api.config.FormatFactory;
import dev.weir.api.config.NoSettings;
import dev.weir.api.config.SinkFactory;
import dev.weir.api.config.SourceFactory;
import dev.weir.api.format.Format;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Source;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/**
 * Generates a factory for each key, such as {@code KafkaSinkFactory}, and lists it as a service.
 */
final class FactoryGenerator {
  private final Elements elements;
  private final Types types;
  private final GeneratedFiles files;
  private final Map<String, Factory> factoriesByName = new LinkedHashMap<>();

  /** What a {@link Connector} can make, and the factory's method that returns it. */
  private enum Product {
    SOURCE(Source.class, SourceFactory.class),
    SINK(Sink.class, SinkFactory.class),
    READER(Format.class, FormatFactory.class),
    WRITER(RowFormat.class, FormatFactory.class);

    final Class<?> type;
    final Class<?> service;

    Product(Class<?> type, Class<?> service) {
      this.type = type;
      this.service = service;
    }

    String signature(TypeElement settings) {
      String method =
          switch (this) {
            case SOURCE, SINK -> "create(%s settings, dev.weir.api.config.FactoryContext context)";
            case READER -> "reader(%s settings)";
            case WRITER -> "writer(%s settings, String fileExtension)";
          };
      return type.getName() + " " + method.formatted(settings);
    }
  }

  /** One class to generate. That of a format collects both its reader and its writer. */
  private record Factory(
      String key,
      Class<?> service,
      Element origin,
      TypeElement settings,
      Map<Product, String> expressions,
      Set<String> fileExtensions) {}

  FactoryGenerator(ProcessingEnvironment environment, GeneratedFiles files) {
    this.elements = environment.getElementUtils();
    this.types = environment.getTypeUtils();
    this.files = files;
  }

  /** Adds an element that has {@link Connector}, and returns its settings record. */
  TypeElement add(Element annotated) {
    TypeElement settings = settingsOf(annotated);
    TypeMirror made = typeMadeBy(annotated);
    List<Product> products =
        Arrays.stream(Product.values())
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
    Factory factory =
        factoriesByName.computeIfAbsent(
            camelCase(key) + product.service.getSimpleName(),
            _ ->
                new Factory(
                    key,
                    product.service,
                    annotated,
                    settings,
                    new EnumMap<>(Product.class),
                    new LinkedHashSet<>()));
    if (factory.expressions.put(product, expression(annotated, settings, product)) != null) {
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
    if (product == Product.WRITER) {
      available.put(elementOf(String.class), "fileExtension");
    } else if (product != Product.READER) {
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
    factory.expressions.forEach(
        (product, expression) -> methods.add(method(product.signature(settings), expression)));
    if (factory.service == FormatFactory.class) {
      String extensions =
          (factory.fileExtensions.isEmpty() ? Set.of(factory.key) : factory.fileExtensions)
              .stream().map(elements::getConstantExpression).collect(joining(", "));
      methods.add(
          method(
              "java.util.List<String> fileExtensions()", "java.util.List.of(" + extensions + ")"));
    }
    return """
    /** Makes {@code %s} a key of pipeline files. */
    @SuppressWarnings({"all", "unchecked"})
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
