package dev.weir.benchmarks.matrix;

import java.time.Instant;
import java.util.List;

/** The fields that the Java record of every {@link Shape} has. */
interface Sample {
  long id();

  String name();

  long amount();

  record Tiny(long id, String name, long amount) implements Sample {}

  record Unique(long id, String name, long amount, String session, String url, Instant at)
      implements Sample {}

  record Article(long id, String name, long amount, String body) implements Sample {}

  record Nested(long id, String name, long amount, Customer customer, List<Line> lines)
      implements Sample {}

  record Customer(String email, Address address) {}

  record Address(String city, Point point) {}

  record Point(double latitude, double longitude) {}

  record Line(String sku, long quantity, List<String> tags) {}

  record Wide(
      long id,
      String name,
      long amount,
      boolean c3,
      long c4,
      String c5,
      double c6,
      boolean c7,
      long c8,
      String c9,
      double c10,
      boolean c11,
      long c12,
      String c13,
      double c14,
      boolean c15,
      long c16,
      String c17,
      double c18,
      boolean c19,
      long c20,
      String c21,
      double c22,
      boolean c23,
      long c24,
      String c25,
      double c26,
      boolean c27,
      long c28,
      String c29,
      double c30,
      boolean c31,
      long c32,
      String c33,
      double c34,
      boolean c35,
      long c36,
      String c37,
      double c38,
      boolean c39)
      implements Sample {}
}
