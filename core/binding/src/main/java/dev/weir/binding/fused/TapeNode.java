package dev.weir.binding.fused;

import dev.weir.api.format.Tape;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/**
 * The place of one of the input's values on the tape. A struct or a list lies there in parts,
 * unless some code needs it whole: the pipeline is then compiled again, with it as a plain object.
 */
public abstract class TapeNode {
  /** What the node was made from. It is the same in each compilation. */
  final Object origin;

  final Frame frame;
  private int offset = -1;
  private boolean isUsedWhole;

  /** The size of the record's frame, or of the frames of one list's elements. */
  static final class Frame {
    int words;

    Frame(int words) {
      this.words = words;
    }

    /** The first word of an element's frame links to the next. */
    static Frame ofElements() {
      return new Frame(1);
    }
  }

  TapeNode(Object origin, Frame frame) {
    this.origin = origin;
    this.frame = frame;
  }

  abstract Kinds kinds();

  /** The fields, for a value whose tag is {@code STRUCT}. Null if it never has that tag. */
  @Nullable SequencedMap<String, ? extends TapeNode> fields() {
    return null;
  }

  /** The elements, for a value whose tag is {@code LIST}. Null if it never has that tag. */
  @Nullable TapeNode element() {
    return null;
  }

  /** Whether the format is going to put a struct or a list here in parts. */
  boolean hasParts() {
    return false;
  }

  /** Whether to expect a list, in code that would also take a map or a text. */
  boolean isUsuallyList() {
    return kinds().without(Tape.NULL).tags() == 1 << Tape.LIST;
  }

  /** Whether a struct may have other fields than {@link #fields()}, and in any order. */
  boolean isOpen() {
    return false;
  }

  /** Makes a struct that has any other field go down the general path. */
  void refuseOtherFields() {}

  /** Has the format list all members of this open record, and returns the offset of that list. */
  int listMembers() {
    throw new IllegalStateException("The struct has a schema");
  }

  /** A node takes room in its frame only once some code refers to it. */
  final int offset() {
    if (offset < 0) {
      offset = frame.words;
      frame.words += 2;
    }
    return offset;
  }

  /** Whether it is a list's element, which comes first in its frame, after the link. */
  final boolean isElement() {
    return offset == 1;
  }

  final boolean isUsed() {
    return offset >= 0;
  }

  final void markUsedWhole() {
    isUsedWhole = true;
  }

  final boolean mustBecomeObject() {
    return isUsedWhole && hasParts();
  }
}
