package dev.weir.jdbc.client;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import javax.net.SocketFactory;

/**
 * Creates sockets whose timeout also applies to writes. Java's applies only to reads, so a COPY to
 * a server that has stopped reading would block forever. It is public because the driver
 * instantiates it by name. The driver asks only for unconnected sockets.
 */
public final class WriteTimeoutSocketFactory extends SocketFactory {
  @Override
  public Socket createSocket() {
    return new TimedSocket();
  }

  @Override
  public Socket createSocket(String host, int port) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Socket createSocket(InetAddress host, int port) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
    throw new UnsupportedOperationException();
  }

  private static final class TimedSocket extends Socket {
    private volatile boolean expired;

    @Override
    public OutputStream getOutputStream() throws IOException {
      return new FilterOutputStream(super.getOutputStream()) {
        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
          writeInTime(out, bytes, offset, length);
        }
      };
    }

    private void writeInTime(OutputStream out, byte[] bytes, int offset, int length)
        throws IOException {
      long millis = getSoTimeout() == 0 ? Integer.MAX_VALUE : getSoTimeout();
      Future<?> timer =
          ForkJoinPool.commonPool().schedule(this::expire, millis, TimeUnit.MILLISECONDS);
      try {
        out.write(bytes, offset, length);
      } catch (IOException e) {
        throw expired ? new SocketTimeoutException("Write timed out") : e;
      } finally {
        timer.cancel(false);
      }
    }

    private void expire() {
      expired = true;
      try {
        close();
      } catch (IOException _) {
        // The blocked write reports the failure.
      }
    }
  }
}
