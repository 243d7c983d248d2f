package dev.weir.processor;

import static java.util.stream.Collectors.joining;

import dev.weir.api.config.model.DefaultText;
import dev.weir.api.config.model.ScalarKind;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.RowFormat;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.PrimitiveType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;
import org.jspecify.annotations.Nullable;

/** Checks the types of settings, and turns the text of each default into a Java expression. */
record DefaultCompiler(Elements elements, Types types) {
  private static final Set<String> COLLECTIONS =
      Set.of("java.util.List", "java.util.Set", "java.util.Map");

  /** The setting's default as a Java expression, or null if it has none. */
  @Nullable String defaultOf(SettingElement setting) {
    String text = setting.defaultText();
    try {
      return text == null ? null : expression(text, setting.type(), setting.isSize());
    } catch (WeirException e) {
      throw setting.error("The default of " + setting.key() + " " + e.field(ErrorField.REASON));
    }
  }

  /** The arguments of the record's constructor. That of a required setting throws when it runs. */
  String defaultsOf(TypeElement settings) {
    return SettingElement.allOf(settings).stream()
        .map(setting -> setting.checked(String.valueOf(defaultOf(setting))))
        .collect(joining(", "));
  }

  /** Refuses a record that a pipeline file could not fill in, or that contains itself. */
  void checkTypes(TypeElement settings, Set<TypeElement> enclosing) {
    enclosing.add(settings);
    for (SettingElement setting : SettingElement.allOf(settings)) {
      if (!isSupported(setting.type(), enclosing)) {
        throw setting.error(
            "A setting cannot be a %s. The package dev.weir.api.config lists the types."
                .formatted(setting.type()));
      }
    }
    enclosing.remove(settings);
  }

  private boolean isSupported(TypeMirror type, Set<TypeElement> enclosing) {
    TypeElement element = classOf(type);
    if (element == null) {
      return false;
    }
    List<? extends TypeMirror> arguments = argumentsOf(type);
    if (COLLECTIONS.contains(element.toString())) {
      return !arguments.isEmpty()
          && arguments.stream().allMatch(each -> isSupported(each, enclosing));
    }
    if (element.getKind() == ElementKind.RECORD && !enclosing.contains(element)) {
      checkTypes(element, enclosing);
      return true;
    }
    return element.getKind() == ElementKind.ENUM
        || element.toString().equals(RowFormat.class.getName())
        || kindOf(element, false) != null;
  }

  private String expression(String text, TypeMirror type, boolean isSize) {
    TypeElement element = classOf(type);
    List<? extends TypeMirror> arguments = argumentsOf(type);
    if (element == null) {
      throw unsupported(type);
    }
    if (COLLECTIONS.contains(element.toString()) && !arguments.isEmpty()) {
      return collection(text, element, arguments);
    }
    if (element.toString().equals(RowFormat.class.getName())) {
      return DefaultText.class.getName() + ".writer(" + elements.getConstantExpression(text) + ")";
    }
    return switch (element.getKind()) {
      case RECORD -> nestedRecord(text, element);
      case ENUM -> enumConstant(text, element);
      default -> scalar(text, element, isSize);
    };
  }

  private String collection(String text, TypeElement type, List<? extends TypeMirror> arguments) {
    if (arguments.size() == 1) {
      return DefaultText.items(text).stream()
          .map(item -> expression(item, arguments.getFirst(), false))
          .collect(joining(", ", type + ".of(", ")"));
    }
    StringJoiner entries = new StringJoiner(", ", "java.util.Map.ofEntries(", ")");
    for (Map.Entry<String, String> entry : DefaultText.entries(text).entrySet()) {
      String key = expression(entry.getKey(), arguments.getFirst(), false);
      String value = expression(entry.getValue(), arguments.getLast(), false);
      entries.add("java.util.Map.entry(" + key + ", " + value + ")");
    }
    return entries.toString();
  }

  private String nestedRecord(String text, TypeElement type) {
    Map<String, String> entries = DefaultText.entries(text);
    List<String> arguments = new ArrayList<>();
    for (SettingElement setting : SettingElement.allOf(type)) {
      String given = entries.remove(setting.key());
      if (given == null && setting.isRequired()) {
        throw Errors.CONFIGURATION_INVALID.because("needs the key " + setting.key());
      }
      arguments.add(
          given == null
              ? String.valueOf(defaultOf(setting))
              : expression(given, setting.type(), setting.isSize()));
    }
    if (!entries.isEmpty()) {
      throw Errors.CONFIGURATION_INVALID.because("has unknown keys: " + entries.keySet());
    }
    return "new " + type + "(" + String.join(", ", arguments) + ")";
  }

  private static String enumConstant(String text, TypeElement type) {
    List<String> constants =
        type.getEnclosedElements().stream()
            .filter(member -> member.getKind() == ElementKind.ENUM_CONSTANT)
            .map(Element::toString)
            .toList();
    List<String> choices = constants.stream().map(ScalarKind::choiceOf).toList();
    // After a cast, a setting named like the type's package, such as org, cannot hide that package.
    return "((%s) null).%s".formatted(type, constants.get(ScalarKind.choose(text, choices)));
  }

  private String scalar(String text, TypeElement type, boolean isSize) {
    ScalarKind kind = kindOf(type, isSize);
    if (kind == null) {
      throw unsupported(type.asType());
    }
    Object value = kind.parse(text, Object.class);
    String quoted = elements.getConstantExpression(text);
    return switch (kind) {
      case SECRET, PATH, ZONE -> type + ".of(" + quoted + ")";
      case CHARSET -> type + ".forName(" + quoted + ")";
      case DECIMAL -> "new " + type + "(\"" + value + "\")";
      case DURATION -> type + ".ofNanos(" + ((Duration) value).toNanos() + "L)";
      default -> elements.getConstantExpression(value);
    };
  }

  private static WeirException unsupported(TypeMirror type) {
    return Errors.CONFIGURATION_INVALID.because("is not supported for a " + type);
  }

  /** Null for an array, a wildcard or a type variable. A primitive is boxed. */
  private @Nullable TypeElement classOf(TypeMirror type) {
    if (type.getKind().isPrimitive()) {
      return types.boxedClass((PrimitiveType) type);
    }
    return type.getKind() == TypeKind.DECLARED ? (TypeElement) types.asElement(type) : null;
  }

  private static List<? extends TypeMirror> argumentsOf(TypeMirror type) {
    return type instanceof DeclaredType declared ? declared.getTypeArguments() : List.of();
  }

  /** Every scalar type belongs to the JDK or to Weir's API, so the processor can load it. */
  private @Nullable ScalarKind kindOf(TypeElement type, boolean isSize) {
    try {
      return ScalarKind.of(Class.forName(elements.getBinaryName(type).toString()), isSize);
    } catch (ClassNotFoundException | IllegalArgumentException e) {
      return null;
    }
  }
}
