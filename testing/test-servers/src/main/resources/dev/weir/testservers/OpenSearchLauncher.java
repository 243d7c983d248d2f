import java.nio.file.Path;
import java.util.List;
import org.opensearch.Version;
import org.opensearch.common.settings.Settings;
import org.opensearch.env.Environment;
import org.opensearch.node.Node;
import org.opensearch.plugins.PluginInfo;

/** Runs a node from the settings in node.yml, with plugins from the class path. */
public final class OpenSearchLauncher extends Node {
  private OpenSearchLauncher(Settings settings) {
    super(
        new Environment(settings, Path.of("").toAbsolutePath()),
        List.of(
            plugin("org.opensearch.transport.Netty4ModulePlugin"),
            plugin("org.opensearch.analysis.common.CommonAnalysisModulePlugin")),
        true);
  }

  private static PluginInfo plugin(String type) {
    return new PluginInfo(type, type, "1", Version.CURRENT, "21", type, List.of(), false);
  }

  public static void main(String[] arguments) throws Exception {
    try {
      new OpenSearchLauncher(Settings.builder().loadFromPath(Path.of("node.yml")).build()).start();
    } catch (Throwable e) {
      e.printStackTrace();
      System.exit(1);
    }
    Thread.currentThread().join();
  }
}
