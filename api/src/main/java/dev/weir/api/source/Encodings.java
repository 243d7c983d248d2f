package dev.weir.api.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;

/** Turns text of another encoding into UTF-8, so that formats need to know only that. */
public final class Encodings {
  private static final int BUFFER_SIZE = 8 << 10;

  /** No UTF-8 has this byte. */
  private static final byte INVALID = (byte) 0xFF;

  private Encodings() {}

  /**
   * The stream as UTF-8. Bytes that are not of the encoding are never replaced by a character: they
   * become a byte that is not UTF-8 either, which fails the record that they are in and no other.
   */
  public static InputStream toUtf8(InputStream in, Charset encoding) {
    return encoding.equals(UTF_8) ? in : new Transcoding(in, encoding.newDecoder());
  }

  private static final class Transcoding extends InputStream {
    private final InputStream in;
    private final CharsetDecoder decoder;
    private final ByteBuffer input = ByteBuffer.allocate(BUFFER_SIZE).flip();
    private final CharBuffer text = CharBuffer.allocate(BUFFER_SIZE);
    private ByteBuffer output = ByteBuffer.allocate(0);
    private boolean ended;

    Transcoding(InputStream in, CharsetDecoder decoder) {
      this.in = in;
      this.decoder = decoder;
    }

    @Override
    public int read() throws IOException {
      return fill() ? output.get() & 0xFF : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      if (length > 0 && !fill()) {
        return -1;
      }
      int count = Math.min(length, output.remaining());
      output.get(into, offset, count);
      return count;
    }

    @Override
    public void close() throws IOException {
      in.close();
    }

    private boolean fill() throws IOException {
      while (!output.hasRemaining()) {
        CoderResult result = decoder.decode(input, text.clear(), ended);
        if (text.position() > 0) {
          output = UTF_8.encode(text.flip());
        } else if (result.isError()) {
          input.position(input.position() + result.length());
          output = ByteBuffer.wrap(new byte[] {INVALID});
        } else if (ended) {
          return false;
        } else {
          input.compact();
          int count = in.read(input.array(), input.position(), input.remaining());
          ended = count < 0;
          input.position(input.position() + Math.max(count, 0)).flip();
        }
      }
      return true;
    }
  }
}
