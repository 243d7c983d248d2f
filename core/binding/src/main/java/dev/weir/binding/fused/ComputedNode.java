package dev.weir.binding.fused;

import org.jspecify.annotations.Nullable;

/** A value that the steps put on the tape, alone in a frame. */
final class ComputedNode extends TapeNode {
  Kinds kinds;
  private final @Nullable TapeNode element;

  ComputedNode(Object origin, Kinds kinds, @Nullable TapeNode element) {
    super(origin, Frame.ofElements());
    this.kinds = kinds;
    this.element = element;
  }

  @Override
  Kinds kinds() {
    return kinds;
  }

  @Override
  @Nullable TapeNode element() {
    return element;
  }

  @Override
  boolean hasParts() {
    return element != null;
  }
}
