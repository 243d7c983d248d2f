package dev.weir.testservers;

import static dev.weir.testservers.Commands.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Sends RocketMQ's admin requests directly, which keeps its client library off every class path.
 */
final class RocketMqAdmin {
  static final int UPDATE_TOPIC = 17;
  static final int UPDATE_BROKER_CONFIG = 25;
  static final int GET_RUNTIME_INFO = 28;
  static final int GET_ROUTE = 105;
  static final int CREATE_USER = 3001;
  static final int CREATE_ACL = 3006;
  static final String USER = "administrator";
  static final String PASSWORD = "administrator-secret";

  private static final int TIMEOUT_MILLIS = 30_000;

  private RocketMqAdmin() {}

  /** Returns the reply's body, and throws {@link IllegalStateException} unless it is a success. */
  static String call(int port, int code, Map<String, String> fields, String body) {
    return unchecked(() -> exchange(port, header(code, fields, body), body.getBytes(UTF_8)));
  }

  private static byte[] header(int code, Map<String, String> fields, String body)
      throws GeneralSecurityException {
    Map<String, String> signed = new TreeMap<>(fields);
    signed.put("AccessKey", USER);
    Mac mac = Mac.getInstance("HmacSHA1");
    mac.init(new SecretKeySpec(PASSWORD.getBytes(UTF_8), mac.getAlgorithm()));
    byte[] signature = mac.doFinal((String.join("", signed.values()) + body).getBytes(UTF_8));
    signed.put("Signature", Base64.getEncoder().encodeToString(signature));
    return JsonMapper.shared().writeValueAsBytes(Map.of("code", code, "extFields", signed));
  }

  private static String exchange(int port, byte[] header, byte[] body) throws IOException {
    try (Socket socket = new Socket(InetAddress.ofLiteral(Ports.HOST), port)) {
      socket.setSoTimeout(TIMEOUT_MILLIS);
      int length = Integer.BYTES + header.length + body.length;
      ByteBuffer frame = ByteBuffer.allocate(Integer.BYTES + length);
      frame.putInt(length).putInt(header.length).put(header).put(body);
      socket.getOutputStream().write(frame.array());

      DataInputStream in = new DataInputStream(socket.getInputStream());
      int replyLength = in.readInt() - Integer.BYTES;
      int headerLength = in.readInt();
      JsonNode reply = JsonMapper.shared().readTree(in.readNBytes(headerLength));
      if (reply.path("code").asInt() != 0) {
        throw new IllegalStateException("RocketMQ answered " + reply);
      }
      return new String(in.readNBytes(replyLength - headerLength), UTF_8);
    }
  }
}
