/**
 * The MQTT source and sink, at QoS 1, on the HiveMQ client with its reconnecting off.
 *
 * <p>The first worker runs the {@code MqttReader}, and an I/O thread the {@code Publisher}. Each
 * has a {@code Link}, which is one connection with a network thread of its own. That thread fills
 * the {@code Inbox} and sends the keep-alives, whatever the pipeline is waiting for.
 */
@NullMarked
package dev.weir.mqtt;

import org.jspecify.annotations.NullMarked;
