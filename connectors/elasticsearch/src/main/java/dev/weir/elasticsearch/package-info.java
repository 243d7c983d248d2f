/**
 * The sink for Elasticsearch and OpenSearch. Workers turn rows into {@link
 * dev.weir.elasticsearch.Documents}, each with its index and id. The engine's I/O threads send them
 * to a {@link dev.weir.elasticsearch.Node}, and a {@link dev.weir.elasticsearch.Delivery} keeps
 * what has become of each.
 */
@NullMarked
package dev.weir.elasticsearch;

import org.jspecify.annotations.NullMarked;
