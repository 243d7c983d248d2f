package dev.weir.processor;

import static java.util.stream.Collectors.joining;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.PrimitiveType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Types;

/** Generates the builder of a settings record, or the base of the record's own {@code Builder}. */
record BuilderGenerator(Types types, DefaultCompiler defaults, GeneratedFiles files) {
  /** Whether {@code type} is a record whose nested {@code Builder} extends the generated class. */
  static boolean isAskedForBy(TypeElement type) {
    return type.getKind() == ElementKind.RECORD && nestedBuilder(type).isPresent();
  }

  void write(TypeElement settings) {
    defaults.checkTypes(settings, new HashSet<>());
    List<SettingElement> all = SettingElement.allOf(settings);
    if (all.isEmpty()) {
      return;
    }
    String name = GeneratedFiles.nameFor(settings, "Builder");
    Optional<TypeElement> nested = nestedBuilder(settings);
    String self = nested.map(TypeElement::toString).orElse(name);
    StringBuilder fields = new StringBuilder();
    StringBuilder setters = new StringBuilder();
    for (SettingElement setting : all) {
      fields.append(nested.isPresent() ? "  " : "  private ").append(field(setting));
      for (Setter setter : settersOf(setting)) {
        if (nested.filter(builder -> declares(builder, setter)).isEmpty()) {
          setters.append(setter.source(self, nested.isPresent() ? "(" + self + ") this" : "this"));
        }
      }
    }
    files.writeClass(
        settings,
        name,
        """
        /** Builds a {@code %s}. A setting that is not given keeps its default. */
        @SuppressWarnings({"all", "static"})
        %s class %s {
        %s%s
          /** Checks the settings, and makes the record. */
          public %s build() {
            return new %<s(
                %s);
          }
        }
        """
            .formatted(
                settings.getSimpleName(),
                nested.isPresent() ? "abstract" : "public final",
                name,
                fields,
                setters,
                settings,
                all.stream()
                    .map(each -> each.checked(each.name()))
                    .collect(joining(",\n        "))));
  }

  private static Optional<TypeElement> nestedBuilder(TypeElement settings) {
    String base = GeneratedFiles.nameFor(settings, "Builder");
    return ElementFilter.typesIn(settings.getEnclosedElements()).stream()
        .filter(nested -> ("." + nested.getSuperclass()).endsWith("." + base))
        .findFirst();
  }

  private String field(SettingElement setting) {
    if (setting.name().equals("java") || setting.name().equals("dev")) {
      throw setting.error("This name would hide a package from the builder. Choose another.");
    }
    String value = defaults.defaultOf(setting);
    String type = setting.isRequired() ? nullable(setting.type()) : setting.type().toString();
    return type + " " + setting.name() + (value == null ? "" : " = " + value) + ";\n";
  }

  /** A type annotation goes after the package: {@code java.util.@Nullable List<String>}. */
  private String nullable(TypeMirror type) {
    TypeMirror boxed =
        type.getKind().isPrimitive() ? types.boxedClass((PrimitiveType) type).asType() : type;
    int start = rawName(boxed).lastIndexOf('.') + 1;
    return new StringBuilder(boxed.toString())
        .insert(start, SettingElement.NULLABLE + " ")
        .toString();
  }

  /** The setter that takes the component's type, and an overload if a simpler type can stand in. */
  private List<Setter> settersOf(SettingElement setting) {
    TypeMirror type = setting.type();
    String raw = rawName(type);
    Setter plain = new Setter(setting, type.toString(), raw, "%s");
    return switch (raw) {
      case "dev.weir.api.Secret" ->
          List.of(plain, new Setter(setting, "String", "java.lang.String", raw + ".of(%s)"));
      case "java.lang.Boolean", "java.lang.Integer", "java.lang.Long", "java.lang.Double" -> {
        String primitive = types.unboxedType(type).toString();
        yield List.of(plain, new Setter(setting, primitive, primitive, "%s"));
      }
      case "java.util.List", "java.util.Set" -> {
        DeclaredType item = (DeclaredType) ((DeclaredType) type).getTypeArguments().getFirst();
        String items = raw + ".copyOf(java.util.List.of(%s))";
        yield item.getTypeArguments().isEmpty()
            ? List.of(plain, new Setter(setting, item + "...", rawName(item) + "[]", items))
            : List.of(plain);
      }
      default -> List.of(plain);
    };
  }

  private boolean declares(TypeElement builder, Setter setter) {
    return ElementFilter.methodsIn(builder.getEnclosedElements()).stream()
        .filter(method -> method.getSimpleName().contentEquals(setter.setting.name()))
        .filter(method -> method.getParameters().size() == 1)
        .map(method -> rawName(method.getParameters().getFirst().asType()))
        .anyMatch(setter.rawType::equals);
  }

  /** Without annotations and type arguments. */
  private String rawName(TypeMirror type) {
    return type instanceof DeclaredType declared
        ? declared.asElement().toString()
        : types.erasure(type).toString().replace("...", "[]");
  }

  /**
   * One method of a builder.
   *
   * @param conversion turns the parameter, {@code %s}, into the field's value
   */
  private record Setter(SettingElement setting, String type, String rawType, String conversion) {
    String source(String returnType, String self) {
      return """

        /** %s */
        public %s %s(%s %3$s) {
          this.%3$s = %s;
          return %s;
        }
      """
          .formatted(
              javadoc(),
              returnType,
              setting.name(),
              type,
              conversion.formatted(setting.name()),
              self);
    }

    private String javadoc() {
      String text =
          setting.description().isEmpty() ? "Sets " + setting.key() + "." : setting.description();
      String written = setting.defaultText();
      if (written != null && !written.isEmpty() && !written.equals("{}") && !written.equals("[]")) {
        text += " The default is " + written + ".";
      }
      // These would be HTML, a tag, the end of the comment or a Unicode escape.
      for (char special : "&<>@*\\".toCharArray()) {
        text = text.replace(String.valueOf(special), "&#" + (int) special + ";");
      }
      return text.replaceAll("`([^`]*)`", "<code>$1</code>");
    }
  }
}
