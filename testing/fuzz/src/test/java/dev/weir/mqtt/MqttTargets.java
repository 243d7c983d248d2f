package dev.weir.mqtt;

import dev.weir.fuzz.Inputs;
import dev.weir.fuzz.Oracle;
import java.io.IOException;
import java.nio.file.Path;

/** What the MQTT source stores of its session. */
public final class MqttTargets {
  private MqttTargets() {}

  public static void session(byte[] input, Oracle oracle) throws IOException {
    Path folder = Inputs.file("mqtt-session", input).getParent();
    oracle.attempt(new SessionFile(folder)::load, Oracle.STATE);
  }
}
