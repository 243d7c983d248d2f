/**
 * What the PostgreSQL source and the JDBC sink share: how they open a connection, run a query and
 * classify a failure. It is public for those two, and is not part of Weir's API.
 */
@NullMarked
package dev.weir.jdbc.client;

import org.jspecify.annotations.NullMarked;
