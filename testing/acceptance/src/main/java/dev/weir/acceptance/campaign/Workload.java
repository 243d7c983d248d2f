package dev.weir.acceptance.campaign;

import dev.weir.acceptance.Reconciliation;
import dev.weir.testservers.Server;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** A pipeline under load, which its constructor starts. */
interface Workload {
  List<WeirProcess> processes();

  /** The servers that the pipeline depends on. */
  List<Server> servers();

  /** Ends the load, kills the processes once they have committed it, and checks each sink. */
  List<Reconciliation> finishAndCompare() throws IOException, InterruptedException, SQLException;
}
