import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.server.JournalType;
import org.apache.activemq.artemis.core.server.embedded.EmbeddedActiveMQ;

/** Runs a broker whose MQTT acceptor is at the address given. */
public final class ArtemisLauncher {
  public static void main(String[] arguments) throws Exception {
    var configuration =
        new ConfigurationImpl()
            .addAcceptorConfiguration(
                "mqtt", "tcp://" + arguments[0] + "?protocols=MQTT&useEpoll=false")
            .setSecurityEnabled(false)
            .setJMXManagementEnabled(false)
            .setJournalType(JournalType.NIO)
            .setJournalFileSize(2 << 20)
            .setMaxDiskUsage(-1);
    new EmbeddedActiveMQ().setConfiguration(configuration).start();
    Thread.currentThread().join();
  }
}
