import org.apache.rocketmq.broker.BrokerStartup;
import org.apache.rocketmq.common.namesrv.NamesrvConfig;
import org.apache.rocketmq.namesrv.NamesrvController;
import org.apache.rocketmq.remoting.netty.NettyServerConfig;
import org.apache.rocketmq.store.ha.DefaultHAService;

/** Runs a name server on the port given, and the broker of broker.conf, in one process. */
public final class RocketMqLauncher {
  public static void main(String[] arguments) throws Exception {
    NettyServerConfig listener = new NettyServerConfig();
    listener.setBindAddress("127.0.0.1");
    listener.setListenPort(Integer.parseInt(arguments[0]));
    NamesrvController nameServer = new NamesrvController(new NamesrvConfig(), listener);
    nameServer.initialize();
    nameServer.start();
    BrokerStartup.main(new String[] {"-c", "broker.conf"});
  }

  /** A replication service without its listener, which would bind every interface. Tests have no replicas. */
  public static final class NoSlaves extends DefaultHAService {
    @Override
    public void start() {
      groupTransferService.start();
    }
  }
}
