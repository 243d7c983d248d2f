package dev.weir.api.sink;

/**
 * A builder that can take back complete rows, which a fused pipeline needs: it writes all rows of a
 * payload, and undoes them if any fails. Its {@link #writer()} is a {@link Write.Fields}, unless it
 * encodes rows from their parts.
 */
public interface TruncatableBuilder<B extends Block> extends BlockBuilder<B> {

  /**
   * Keeps the first {@code rows} rows and drops the rest, even a half-written one. Between two
   * seals, it never goes back before the rows that an earlier call or {@link #discardRow()} kept.
   */
  void truncate(int rows);
}
