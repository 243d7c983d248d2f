package dev.weir.binding.fused;

/** The pipeline must stay on the general path. The message says why, and holds no record's data. */
public final class NotFusable extends RuntimeException {
  private static final long serialVersionUID = 1;

  public NotFusable(String reason) {
    super(reason, null, false, false);
  }
}
