/**
 * CSV and TSV. On the source's thread, {@code CsvFramer} finds the header ({@code HeaderSearch})
 * and splits the input into records ({@code RecordSplitter}). On a worker, {@code CsvReader} splits
 * each record into cells and reads their values, and {@code CsvWriter} writes rows.
 *
 * <p>The reader uses no CSV library. Those parse characters, so they report neither a record's
 * original bytes nor its offset, and they cannot resume at the line after an unclosed quote. The
 * tests compare it with FastCSV.
 */
@NullMarked
package dev.weir.csv;

import org.jspecify.annotations.NullMarked;
