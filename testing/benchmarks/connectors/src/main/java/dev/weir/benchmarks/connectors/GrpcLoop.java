package dev.weir.benchmarks.connectors;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.WireFormat;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientInterceptors;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerCallHandler;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import io.grpc.stub.ServerCalls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** Both sides of {@code weir.v1.Pipeline} by hand, for {@link Order}s alone. */
final class GrpcLoop {
  static final String HOST = "127.0.0.1";
  static final String SECRET = "benchmark";

  private static final MethodDescriptor<byte[], byte[]> CHECK = method("Check");
  private static final MethodDescriptor<byte[], byte[]> DELIVER = method("Deliver");
  private static final Metadata.Key<String> AUTHORIZATION =
      Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);
  private static final Metadata.Key<String> SIZE =
      Metadata.Key.of("weir-size", Metadata.ASCII_STRING_MARSHALLER);

  private static final int RECORDS = 3;
  private static final int VALUES = 2;
  private static final int INT = 3;
  private static final int TEXT = 8;
  private static final ByteString NAMES =
      ByteString.copyFromUtf8("\n\2id\n\10customer\n\6status\n\5cents\n\4note");

  private GrpcLoop() {}

  /** Checks the secret, decodes every order and counts it, and then answers. */
  static Server serve(int port, OrderCounter counter) throws IOException {
    ServerCallHandler<byte[], byte[]> counting =
        ServerCalls.asyncUnaryCall(
            (batch, reply) -> {
              reply.onNext(count(batch, counter));
              reply.onCompleted();
            });
    byte[] expected = ("Bearer " + SECRET).getBytes(UTF_8);
    ServerCallHandler<byte[], byte[]> guarded =
        (call, headers) -> {
          if (!MessageDigest.isEqual(
              requireNonNull(headers.get(AUTHORIZATION)).getBytes(UTF_8), expected)) {
            throw Status.UNAUTHENTICATED.asRuntimeException();
          }
          return counting.startCall(call, headers);
        };
    return NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.ofLiteral(HOST), port))
        .addService(
            ServerServiceDefinition.builder("weir.v1.Pipeline")
                .addMethod(CHECK, guarded)
                .addMethod(DELIVER, guarded)
                .build())
        .build()
        .start();
  }

  /** Connects, and delivers the batches one after another. */
  static void send(int port, Stream<byte[]> batches) {
    ManagedChannel channel = NettyChannelBuilder.forAddress(HOST, port).usePlaintext().build();
    try {
      batches.forEach(
          batch -> {
            Metadata headers = new Metadata();
            headers.put(AUTHORIZATION, "Bearer " + SECRET);
            headers.put(SIZE, Integer.toString(batch.length));
            Channel signed =
                ClientInterceptors.intercept(
                    channel, MetadataUtils.newAttachHeadersInterceptor(headers));
            var _ = ClientCalls.blockingUnaryCall(signed, DELIVER, CallOptions.DEFAULT, batch);
          });
    } finally {
      channel.shutdownNow();
    }
  }

  static byte[] batchOf(List<Order> orders) {
    byte[] room = new byte[64 + 192 * orders.size()];
    CodedOutputStream out = CodedOutputStream.newInstance(room);
    try {
      out.writeUInt32(1, 1);
      out.writeString(2, UUID.randomUUID().toString());
      for (Order order : orders) {
        write(order, out);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Arrays.copyOf(room, out.getTotalBytesWritten());
  }

  private static void write(Order order, CodedOutputStream out) throws IOException {
    int[] sizes = {
      CodedOutputStream.computeSInt64Size(INT, order.id()),
      CodedOutputStream.computeStringSize(TEXT, order.customer()),
      CodedOutputStream.computeStringSize(TEXT, order.status()),
      CodedOutputStream.computeSInt64Size(INT, order.cents()),
      CodedOutputStream.computeStringSize(TEXT, order.note())
    };
    int size = CodedOutputStream.computeBytesSize(1, NAMES);
    for (int each : sizes) {
      size += 1 + CodedOutputStream.computeUInt32SizeNoTag(each) + each;
    }
    begin(RECORDS, size, out).writeBytes(1, NAMES);
    begin(VALUES, sizes[0], out).writeSInt64(INT, order.id());
    begin(VALUES, sizes[1], out).writeString(TEXT, order.customer());
    begin(VALUES, sizes[2], out).writeString(TEXT, order.status());
    begin(VALUES, sizes[3], out).writeSInt64(INT, order.cents());
    begin(VALUES, sizes[4], out).writeString(TEXT, order.note());
  }

  private static CodedOutputStream begin(int field, int size, CodedOutputStream out)
      throws IOException {
    out.writeTag(field, WireFormat.WIRETYPE_LENGTH_DELIMITED);
    out.writeUInt32NoTag(size);
    return out;
  }

  /** Returns the receipt. */
  private static byte[] count(byte[] batch, OrderCounter counter) {
    CodedInputStream in = CodedInputStream.newInstance(batch);
    int received = 0;
    try {
      for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
        if (WireFormat.getTagFieldNumber(tag) == RECORDS) {
          counter.add(read(in).id());
          received++;
        } else {
          in.skipField(tag);
        }
      }
      byte[] receipt = new byte[CodedOutputStream.computeUInt32Size(2, received)];
      CodedOutputStream.newInstance(receipt).writeUInt32(2, received);
      return receipt;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Order read(CodedInputStream in) throws IOException {
    in.readRawVarint32();
    in.readTag();
    if (!in.readBytes().equals(NAMES)) {
      throw new IOException("Not an order");
    }
    return new Order(
        value(INT, in).readSInt64(),
        value(TEXT, in).readStringRequireUtf8(),
        value(TEXT, in).readStringRequireUtf8(),
        value(INT, in).readSInt64(),
        value(TEXT, in).readStringRequireUtf8());
  }

  private static CodedInputStream value(int kind, CodedInputStream in) throws IOException {
    in.readTag();
    in.readRawVarint32();
    if (WireFormat.getTagFieldNumber(in.readTag()) != kind) {
      throw new IOException("Not an order");
    }
    return in;
  }

  private static MethodDescriptor<byte[], byte[]> method(String name) {
    MethodDescriptor.Marshaller<byte[]> bytes =
        new MethodDescriptor.Marshaller<>() {
          @Override
          public InputStream stream(byte[] message) {
            return new ByteArrayInputStream(message);
          }

          @Override
          public byte[] parse(InputStream message) {
            try {
              return message.readAllBytes();
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          }
        };
    return MethodDescriptor.newBuilder(bytes, bytes)
        .setFullMethodName("weir.v1.Pipeline/" + name)
        .setType(MethodDescriptor.MethodType.UNARY)
        .build();
  }
}
