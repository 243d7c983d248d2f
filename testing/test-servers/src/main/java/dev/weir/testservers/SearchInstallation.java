package dev.weir.testservers;

import static dev.weir.testservers.Commands.unchecked;
import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Assembles Elasticsearch and OpenSearch from their published jars. */
final class SearchInstallation {
  private static final String ELASTICSEARCH = "8.19.4";
  private static final String OPENSEARCH = "3.9.0";
  private static final String NETTY = "org.elasticsearch.plugin:transport-netty4:" + ELASTICSEARCH;

  private SearchInstallation() {}

  /** The JVM's arguments for a node, with or without the security module. */
  static List<String> elasticsearch(boolean secured) {
    Path home = Cache.install("elasticsearch-" + ELASTICSEARCH, SearchInstallation::installNode);
    Path modules =
        secured
            ? Cache.install(
                "elasticsearch-security-" + ELASTICSEARCH, folder -> installSecurity(folder, home))
            : Cache.install(
                "elasticsearch-modules-" + ELASTICSEARCH, folder -> installModules(folder, home));
    return List.of("-cp", home + ":" + home + "/*", "ElasticsearchLauncher", modules.toString());
  }

  static List<String> openSearch() {
    Path home = Cache.install("opensearch-" + OPENSEARCH, SearchInstallation::installOpenSearch);
    return List.of("-cp", home + ":" + home + "/*", "OpenSearchLauncher");
  }

  private static void installNode(Path home) {
    Maven.copyWithDependencies(home, "org.elasticsearch:elasticsearch:" + ELASTICSEARCH);
    Commands.compile(home, "ElasticsearchLauncher.java", home);
  }

  private static void installModules(Path modules, Path home) {
    installNetty(modules, home);
    Path stores = module(modules, "failure-stores", "FailureStores", "");
    Commands.compile(stores, "FailureStores.java", home);
    Path service =
        stores.resolve("META-INF/services/org.elasticsearch.features.FeatureSpecification");
    unchecked(() -> Files.createDirectories(requireNonNull(service.getParent())));
    unchecked(() -> Files.writeString(service, "FailureStores"));
    Commands.run(stores, "sh", "-c", "\"$JAVA_HOME/bin/jar\" cf stores.jar *.class META-INF");
  }

  private static void installNetty(Path modules, Path home) {
    Path netty =
        module(modules, "transport-netty4", "org.elasticsearch.transport.netty4.Netty4Plugin", "");
    Maven.copyWithDependencies(netty, NETTY);
    removeJarsOf(home, netty);
  }

  private static void installSecurity(Path modules, Path home) {
    installNetty(modules, home);
    Path analysis = module(modules, "email-analysis", "EmailAnalysis", "");
    Commands.compile(analysis, "EmailAnalysis.java", home);
    Commands.run(analysis, "sh", "-c", "\"$JAVA_HOME/bin/jar\" cf analysis.jar *.class");
    Path core = module(modules, "x-pack-core", "org.elasticsearch.xpack.core.XPackPlugin", "");
    Maven.copyWithDependencies(core, "org.elasticsearch.plugin:x-pack-core:" + ELASTICSEARCH);
    removeJarsOf(home, core);
    Path security =
        module(
            modules, "x-pack-security", "org.elasticsearch.xpack.security.Security", "x-pack-core");
    // Maven Central lacks the OpenSAML that the module names. An older one lets its classes load.
    Maven.copyWithDependencies(
        security,
        NETTY,
        "com.nimbusds:oauth2-oidc-sdk:11.22.2",
        "org.opensaml:opensaml-saml-api:4.0.1");
    Maven.copy(security, "org.elasticsearch.plugin:x-pack-security:" + ELASTICSEARCH);
    removeJarsOf(home, security);
    removeJarsOf(core, security);
    // It has the classes of the parent's commons-logging under another name.
    Commands.run(security, "sh", "-c", "rm spring-jcl-*.jar");
  }

  private static void installOpenSearch(Path home) {
    Maven.copyWithDependencies(
        home,
        "org.opensearch:opensearch:" + OPENSEARCH,
        "org.opensearch.plugin:transport-netty4-client:" + OPENSEARCH,
        "org.opensearch.plugin:analysis-common:" + OPENSEARCH,
        "org.apache.logging.log4j:log4j-core:2.25.5");
    Commands.compile(home, "OpenSearchLauncher.java", home);
  }

  private static Path module(Path modules, String name, String plugin, String extended) {
    Path folder = unchecked(() -> Files.createDirectories(modules.resolve(name)));
    String descriptor =
        """
        name=%s
        description=%1$s
        classname=%s
        version=%s
        elasticsearch.version=%3$s
        java.version=17
        extended.plugins=%s
        """
            .formatted(name, plugin, ELASTICSEARCH, extended);
    unchecked(() -> Files.writeString(folder.resolve("plugin-descriptor.properties"), descriptor));
    return folder;
  }

  /** Elasticsearch refuses a module that repeats a library of its parent, in any version. */
  private static void removeJarsOf(Path parent, Path module) {
    List<String> inherited = jarsIn(parent).map(SearchInstallation::libraryOf).toList();
    jarsIn(module)
        .filter(jar -> inherited.contains(libraryOf(jar)))
        .forEach(jar -> unchecked(() -> Files.deleteIfExists(module.resolve(jar))));
  }

  private static Stream<String> jarsIn(Path folder) {
    return Stream.of(requireNonNull(folder.toFile().list())).filter(name -> name.endsWith(".jar"));
  }

  private static String libraryOf(String jar) {
    return jar.replaceFirst("-[\\d.]+\\.jar$", "");
  }
}
