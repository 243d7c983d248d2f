/**
 * The RocketMQ source and sink. They use the client library's requests, signatures, message coding
 * and allocation of queues, but send the requests over sockets of their own. The library's
 * producers, consumers and remoting client take their TLS settings from system properties for the
 * whole JVM, never check a server's name, and do not report why a connection failed.
 *
 * <p>Each worker runs one {@code RocketMqReader}, which is one member of the group. An I/O thread
 * runs the {@code RocketMqWriter}. Each {@code RemotingConnection} has a thread that reads replies.
 */
@NullMarked
package dev.weir.rocketmq;

import org.jspecify.annotations.NullMarked;
