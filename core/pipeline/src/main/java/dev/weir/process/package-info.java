/**
 * What a process that runs pipelines needs: signal handling, locks on state folders, probes and bug
 * traces. For Weir's own modules; not API.
 */
@NullMarked
package dev.weir.process;

import org.jspecify.annotations.NullMarked;
