package dev.weir.engine.chain;

import dev.weir.api.chain.WorkerContext;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.WeirException;
import org.jspecify.annotations.Nullable;

/** What the stages of one worker share: the record in hand, and the way to error handling. */
public abstract class ChainHost implements WorkerContext {
  private int child;
  private @Nullable Halt halt;

  /** Makes this worker's side of an operator's stage. */
  protected abstract Stage newOperatorStage(String name, @Nullable ErrorPolicy policy);

  /** Makes an error record of the record in hand. */
  protected abstract void sendToError(Stage stage, Object current, WeirException failure);

  /**
   * Which of the payload's records is in hand: 0 is the decoded one, and what fan-outs emit is
   * numbered from 1 as it comes.
   */
  public final int child() {
    return child;
  }

  public final void beginPayload() {
    child = 0;
    halt = null;
  }

  /** Throws a halt again, in case an operator has caught it around its {@code emit}. */
  public final void rethrowHalt() {
    if (halt != null) {
      throw halt;
    }
  }

  final void nextChild() {
    child++;
  }

  final Halt halt(WeirException failure) {
    if (halt == null) {
      halt = new Halt(failure);
    }
    return halt;
  }
}
