package dev.weir.acceptance;

import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A record whose values, and the error that it causes, follow from its id. About one in twenty is
 * bad.
 */
public record Order(long id) {
  /** In the bytes of every order, so that a proxy can tell data from other traffic. */
  public static final String MARK = "parcel";

  /** The steps of a pipeline file for orders. */
  public static final String STEPS = "steps: [ { check: amount >= 0 } ]";

  /** The constraint by which a table rejects the orders whose amount is too large. */
  public static final String CONSTRAINT = "CONSTRAINT affordable CHECK (amount < 1000000)";

  /** The orders with the first {@code count} ids. */
  public static List<Order> first(long count) {
    return LongStream.range(0, count).mapToObj(Order::new).toList();
  }

  /** The {@link #row} of each order that a table with the constraint must hold. */
  public static List<String> tableRows(List<Order> orders) {
    return orders.stream().filter(order -> order.errorCode() == null).map(Order::row).toList();
  }

  /** What {@link ErrorList#ofMessages} must give, if one sink has the constraint. */
  public static List<String> errors(List<Order> orders) {
    return orders.stream().map(Order::error).filter(Objects::nonNull).toList();
  }

  public long amount() {
    if (id % 43 == 11) {
      return -id;
    }
    return id % 211 == 13 ? 1_000_000 + id : id * 7_919 % 100_000;
  }

  public String note() {
    return MARK + " é " + Long.toHexString(new SplittableRandom(id).nextLong());
  }

  /** The order as JSON. Some messages lack the closing brace, so that they fail to decode. */
  public String message() {
    String fields = "{\"id\":" + id + ",\"amount\":" + amount() + ",\"note\":\"" + note() + "\"";
    return isTruncated() ? fields : fields + "}";
  }

  /** Its values, joined by {@code |}. */
  public String row() {
    return id + "|" + amount() + "|" + note();
  }

  public boolean passesSteps() {
    return !isTruncated() && amount() >= 0;
  }

  private boolean isTruncated() {
    return id % 41 == 7;
  }

  private @Nullable String error() {
    return errorCode() == null ? null : errorCode() + " " + message();
  }

  private @Nullable String errorCode() {
    if (!passesSteps()) {
      return isTruncated() ? "record.decode.failed" : "record.check.failed";
    }
    return amount() >= 1_000_000 ? "record.sink.rejected" : null;
  }
}
