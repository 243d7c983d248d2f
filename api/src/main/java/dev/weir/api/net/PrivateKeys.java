package dev.weir.api.net;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.InvalidKeyException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Arrays;

/** Reads the private key that goes with a certificate's public key. */
final class PrivateKeys {
  private static final byte SEQUENCE = 0x30;
  private static final byte OCTET_STRING = 0x04;
  private static final byte[] VERSION_ZERO = {0x02, 0x01, 0x00};
  private static final int MAX_HEADER_BYTES = 6;

  private PrivateKeys() {}

  /** Refuses another certificate's key, which would otherwise fail every handshake obscurely. */
  static PrivateKey of(byte[] pkcs8, PublicKey publicKey) throws GeneralSecurityException {
    String algorithm = publicKey.getAlgorithm();
    PrivateKey key =
        KeyFactory.getInstance(algorithm).generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
    Signature signature =
        Signature.getInstance(
            switch (algorithm) {
              case "RSA", "RSASSA-PSS" -> "SHA256withRSA";
              case "EC" -> "SHA256withECDSA";
              default -> algorithm;
            });
    signature.initSign(key);
    byte[] signed = signature.sign();
    signature.initVerify(publicKey);
    if (!signature.verify(signed)) {
      throw new InvalidKeyException();
    }
    return key;
  }

  /**
   * Wraps a PKCS #1 or SEC 1 key, as cert-manager and older OpenSSL write them, as PKCS #8, the
   * only form that the JDK reads. The algorithm identifier is copied from the start of the public
   * key.
   */
  static byte[] pkcs8(byte[] bare, PublicKey publicKey) {
    byte[] info = publicKey.getEncoded();
    int start = 2 + (info[1] < 0 ? info[1] & 0x7f : 0);
    byte[] algorithm = Arrays.copyOfRange(info, start, start + 2 + info[start + 1]);
    return element(SEQUENCE, VERSION_ZERO, algorithm, element(OCTET_STRING, bare));
  }

  private static byte[] element(byte tag, byte[]... parts) {
    int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
    ByteBuffer out = ByteBuffer.allocate(MAX_HEADER_BYTES + length).put(tag);
    int lengthBytes = (Integer.SIZE - Integer.numberOfLeadingZeros(length) + 7) / 8;
    if (length > Byte.MAX_VALUE) {
      out.put((byte) (0x80 | lengthBytes));
    }
    for (int i = lengthBytes - 1; i >= 0; i--) {
      out.put((byte) (length >> (8 * i)));
    }
    Arrays.stream(parts).forEach(out::put);
    return Arrays.copyOf(out.array(), out.position());
  }
}
