package dev.weir.binding.fused;

import java.util.List;
import java.util.function.Consumer;

/** How the records of one schema get onto the tape, in one compilation. */
interface TapeInput {
  /** A schema may refer to a type many times, and records may have any keys. */
  int MAX_NODES = 4_000;

  TapeNode root();

  List<? extends TapeNode> nodes();

  /** The function that reads a record from the format's cursor. Called once all code is emitted. */
  Consumer<Object> reader();
}
