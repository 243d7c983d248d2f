package dev.weir.processor;

import dev.weir.api.config.Connector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/** Finds the connectors, settings records and error codes that are being compiled. */
@SupportedAnnotationTypes("*") // An error catalog need not have an annotation.
public final class ConnectorProcessor extends AbstractProcessor {
  @SuppressWarnings("NullAway.Init") // The compiler calls init first.
  private GeneratedFiles files;

  @Override
  public synchronized void init(ProcessingEnvironment environment) {
    super.init(environment);
    files = new GeneratedFiles(environment.getFiler(), environment.getElementUtils());
  }

  @Override
  public SourceVersion getSupportedSourceVersion() {
    return SourceVersion.latestSupported();
  }

  @Override
  public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
    try {
      if (round.processingOver()) {
        files.writeServices();
      } else {
        generate(round);
      }
    } catch (IOException e) {
      processingEnv.getMessager().printError("Cannot write META-INF/services: " + e);
    }
    return false;
  }

  private void generate(RoundEnvironment round) {
    Elements elements = processingEnv.getElementUtils();
    Types types = processingEnv.getTypeUtils();
    FactoryGenerator factories = new FactoryGenerator(elements, types, files);
    Set<TypeElement> connectorSettings = new LinkedHashSet<>();
    for (Element annotated : round.getElementsAnnotatedWith(Connector.class)) {
      reportingErrors(() -> connectorSettings.add(factories.add(annotated)));
    }
    reportingErrors(factories::write);

    DefaultCompiler defaults = new DefaultCompiler(elements, types);
    BuilderGenerator builders = new BuilderGenerator(types, defaults, files);
    CatalogGenerator catalogs = new CatalogGenerator(elements, files);
    for (TypeElement type : withNestedTypes(round.getRootElements())) {
      if (connectorSettings.contains(type) || BuilderGenerator.isAskedForBy(type)) {
        reportingErrors(() -> builders.write(type));
      } else {
        reportingErrors(() -> SettingElement.allOf(type).forEach(defaults::defaultOf));
      }
      reportingErrors(() -> catalogs.write(type));
    }
  }

  private void reportingErrors(Runnable step) {
    try {
      step.run();
    } catch (SourceError e) {
      processingEnv.getMessager().printError(e.getMessage(), e.element);
    }
  }

  private static List<TypeElement> withNestedTypes(Collection<? extends Element> elements) {
    List<TypeElement> types = new ArrayList<>();
    for (TypeElement type : ElementFilter.typesIn(elements)) {
      types.add(type);
      types.addAll(withNestedTypes(type.getEnclosedElements()));
    }
    return types;
  }
}
