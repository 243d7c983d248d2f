/**
 * The RocketMQ source and sink. They use the client library for its protocol (requests, signatures,
 * message coding, the sharing of queues) and carry it over sockets of their own, because its
 * producers and consumers set TLS for the whole JVM without checking a server's name, retry in
 * silence, and write into the user's home.
 *
 * <p>Each worker runs one {@code RocketMqReader}, which is one member of the group. An I/O thread
 * runs the {@code TopicWriter}. Each {@code Link} has a thread that only reads replies.
 */
@NullMarked
package dev.weir.rocketmq;

import org.jspecify.annotations.NullMarked;
