/**
 * The MQTT source and sink, at QoS 1. They use Netty's MQTT codec and not a client library, because
 * the source bounds its memory by not reading its socket while it goes on sending keep-alives,
 * which those libraries do not offer.
 *
 * <p>The first worker runs the {@code MqttReader}, and an I/O thread runs the {@code MqttWriter}.
 * Each has an {@code MqttConnection} with a network thread of its own. That thread fills the {@code
 * ReceiveBuffer} and sends the keep-alives, whatever the pipeline is waiting for.
 */
@NullMarked
package dev.weir.mqtt;

import org.jspecify.annotations.NullMarked;
