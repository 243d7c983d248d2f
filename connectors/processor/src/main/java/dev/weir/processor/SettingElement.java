package dev.weir.processor;

import static java.util.Objects.requireNonNull;

import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import dev.weir.api.config.model.SettingKey;
import java.util.List;
import javax.lang.model.element.Element;
import javax.lang.model.element.RecordComponentElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import org.jspecify.annotations.Nullable;

/** One component of a settings record, as the compiler sees it. */
record SettingElement(RecordComponentElement element) {
  static final String NULLABLE = "@org.jspecify.annotations.Nullable";

  static List<SettingElement> allOf(TypeElement settings) {
    return settings.getRecordComponents().stream().map(SettingElement::new).toList();
  }

  String name() {
    return element.getSimpleName().toString();
  }

  String key() {
    return SettingKey.nameOf(name());
  }

  /** An error at the component's field, since javac gives a component itself no line. */
  SourceError error(String message) {
    Element settings = requireNonNull(element.getEnclosingElement());
    Element position =
        ElementFilter.fieldsIn(settings.getEnclosedElements()).stream()
            .filter(field -> field.getSimpleName().equals(element.getSimpleName()))
            .map(Element.class::cast)
            .findFirst()
            .orElse(element);
    return new SourceError(position, message);
  }

  /** The Java expression that gives {@code value}, or fails if a required setting is null. */
  String checked(String value) {
    return isRequired()
        ? "dev.weir.api.Settings.required(%s, \"%s\")".formatted(value, key())
        : value;
  }

  TypeMirror type() {
    return element.asType();
  }

  @Nullable String defaultText() {
    Default written = element.getAnnotation(Default.class);
    return written == null ? null : written.value();
  }

  String description() {
    Setting setting = element.getAnnotation(Setting.class);
    return setting == null ? "" : setting.value();
  }

  boolean isSize() {
    return SettingKey.isSize(key(), element.getAnnotation(Setting.class), defaultText());
  }

  boolean isRequired() {
    return defaultText() == null
        && type().getAnnotationMirrors().stream()
            .noneMatch(each -> each.toString().equals(NULLABLE));
  }
}
