package dev.weir.grpc;

import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The methods and headers of {@code weir.v1.Pipeline}. Messages pass through gRPC as bytes. */
final class PipelineService {
  static final String NAME = "weir.v1.Pipeline";
  static final MethodDescriptor<byte[], byte[]> CHECK = method("Check");
  static final MethodDescriptor<byte[], byte[]> DELIVER = method("Deliver");

  static final Metadata.Key<String> AUTHORIZATION = header("authorization");
  static final Metadata.Key<String> SIZE = header("weir-size");
  static final Metadata.Key<String> CODE = header("weir-code");

  private PipelineService() {}

  private static MethodDescriptor<byte[], byte[]> method(String name) {
    return MethodDescriptor.newBuilder(new Bytes(), new Bytes())
        .setType(MethodDescriptor.MethodType.UNARY)
        .setFullMethodName(MethodDescriptor.generateFullMethodName(NAME, name))
        .build();
  }

  private static Metadata.Key<String> header(String name) {
    return Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER);
  }

  private static final class Bytes implements MethodDescriptor.Marshaller<byte[]> {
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
  }
}
