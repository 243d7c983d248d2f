package dev.weir.acceptance.campaign;

import dev.weir.acceptance.Ledger;
import dev.weir.testservers.Server;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** A pipeline under load. Making one starts it. */
interface Trial {
  List<Victim> victims();

  /** The servers without which it cannot go on. */
  List<Server> servers();

  /** Ends the load, kills the processes once they have committed it, and checks each sink. */
  List<Ledger> settle() throws IOException, InterruptedException, SQLException;
}
