/**
 * The input mode that sends stored error records through the pipeline again. It lets only the
 * stored records through, and reports each one's outcome to its payload. The module {@code
 * weir-replay} chooses the records and stores the outcomes.
 */
@NullMarked
package dev.weir.engine.replay;

import org.jspecify.annotations.NullMarked;
