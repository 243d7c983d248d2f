package dev.weir.processor;

import javax.lang.model.element.Element;

/** A mistake in the code being compiled. It is reported as a compile error at the element. */
final class SourceError extends RuntimeException {
  final transient Element element;

  SourceError(Element element, String message) {
    super(message);
    this.element = element;
  }
}
