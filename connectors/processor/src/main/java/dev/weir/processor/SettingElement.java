package dev.weir.processor;

import static java.util.Objects.requireNonNull;

import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import dev.weir.api.config.model.SettingsRecord;
import java.util.List;
import javax.lang.model.element.Element;
import javax.lang.model.element.RecordComponentElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import org.jspecify.annotations.Nullable;

/** One component of a settings record, as the compiler sees it. */
record SettingElement(RecordComponentElement element) {
  static List<SettingElement> allOf(TypeElement settings) {
    return settings.getRecordComponents().stream().map(SettingElement::new).toList();
  }

  String name() {
    return element.getSimpleName().toString();
  }

  String key() {
    return SettingsRecord.keyOf(name());
  }

  /** Where errors are reported: the component's field, since a component has no line in javac. */
  Element position() {
    Element settings = requireNonNull(element.getEnclosingElement());
    return ElementFilter.fieldsIn(settings.getEnclosedElements()).stream()
        .filter(field -> field.getSimpleName().equals(element.getSimpleName()))
        .map(Element.class::cast)
        .findFirst()
        .orElse(element);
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
    return SettingsRecord.isSize(
        key(), element.getAnnotation(Setting.class), element.getAnnotation(Default.class));
  }

  boolean isNullable() {
    return type().getAnnotationMirrors().stream()
        .anyMatch(each -> each.getAnnotationType().toString().equals(Nullable.class.getName()));
  }

  boolean isRequired() {
    return defaultText() == null && !isNullable();
  }
}
