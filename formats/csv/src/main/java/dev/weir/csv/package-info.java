/**
 * CSV and TSV. The source's thread finds the header and cuts records ({@code CsvFramer}); a worker
 * splits them into cells and reads their values ({@code CsvReader}), or writes rows.
 *
 * <p>No CSV library does the reading. FastCSV and its peers parse characters, so they give neither
 * a record's own bytes nor, as they stream, its offset; and they cannot go back to the line after a
 * quote that never closes. FastCSV is the oracle of the tests.
 */
@NullMarked
package dev.weir.csv;

import org.jspecify.annotations.NullMarked;
