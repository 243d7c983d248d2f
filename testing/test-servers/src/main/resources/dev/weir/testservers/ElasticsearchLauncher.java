import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.elasticsearch.common.logging.LogConfigurator;
import org.elasticsearch.common.settings.Settings;
import org.elasticsearch.env.Environment;
import org.elasticsearch.node.Node;
import org.elasticsearch.plugins.PluginsLoader;

/** Runs a node from the settings in node.yml, with the modules of the folder that is named. */
public final class ElasticsearchLauncher {
  public static void main(String[] arguments) throws Exception {
    Settings settings = Settings.builder().loadFromPath(Path.of("node.yml")).build();
    LogConfigurator.configureESLogging();
    LogConfigurator.setNodeName("node");
    LogConfigurator.configureWithoutConfig(settings);
    var modules = PluginsLoader.loadModulesBundles(Path.of(arguments[0]));
    PluginsLoader plugins = PluginsLoader.createPluginsLoader(modules, Set.of(), Map.of(), false);
    try {
      new Node(new Environment(settings, Path.of("").toAbsolutePath()), plugins).start();
    } catch (Throwable e) {
      e.printStackTrace();
      System.exit(1);
    }
    Thread.currentThread().join();
  }
}
