package dev.weir.binding.fused;

import java.util.function.Consumer;

/**
 * The compiled code for one schema, chain and builder.
 *
 * @param decoder reads the cursor's record onto the tape
 * @param steps takes the record on the tape through the steps, and writes its rows
 */
public record FusedPipeline(Consumer<Object> decoder, int frameWords, Runnable steps) {}
