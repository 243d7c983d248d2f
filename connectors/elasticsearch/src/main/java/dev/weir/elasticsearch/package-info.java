/**
 * The sink for Elasticsearch and OpenSearch. Workers turn rows into {@link
 * dev.weir.elasticsearch.DocumentBlock}, each with its index and id. The engine's I/O threads send
 * them to a {@link dev.weir.elasticsearch.NodeClient}, and a {@link
 * dev.weir.elasticsearch.BatchDelivery} tracks which are written.
 */
@NullMarked
package dev.weir.elasticsearch;

import org.jspecify.annotations.NullMarked;
