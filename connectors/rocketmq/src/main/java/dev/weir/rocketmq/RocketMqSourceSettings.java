package dev.weir.rocketmq;

import static dev.weir.api.Settings.require;

import dev.weir.api.Secret;
import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import dev.weir.api.net.ClientTls;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a {@link RocketMqSource} reads, and how. */
public record RocketMqSourceSettings(
    @Setting("`host:port`, or several separated by commas or semicolons. Each is tried in turn.")
        String nameServers,
    @Setting(
            "The topics to read. Each must exist. Queues that appear later are read from their start.")
        List<String> topics,
    @Setting(
            "The consumer group, whose offsets the brokers keep. All its members must read the same topics and tags.")
        String group,
    @Setting("Reads only the messages that have one of these tags; by default, all.") @Default("[]")
        List<String> tags,
    @Setting("`stopped`, or `end` to stop at the ends that the queues had at the start.")
        @Default("stopped")
        Until until,
    @Setting(
            "Where a group with no offsets starts: `earliest`, or `latest`, which commits the current ends at once.")
        @Default("earliest")
        Start start,
    @Setting(
            "If the next offset is not in its queue, or the group's offsets are lost: `fail`, or go on from the `earliest`.")
        @Default("fail")
        OnOffsetGone onOffsetGone,
    @Setting("The user, for brokers that have ACL on. Without it, requests are not signed.")
        @Nullable String accessKey,
    @Setting("That user's secret. It is read anew for each connection.") @Nullable Secret secretKey,
    @Setting("Turns on TLS, for name servers and brokers. `{}` trusts what the JVM trusts.")
        @Nullable ClientTls tls,
    @Setting("How long a server may fail to answer before that counts as an outage.")
        @Default("20s")
        Duration brokerTimeout)
    implements RocketMqClientSettings {

  /** When a run ends. */
  public enum Until {
    STOPPED,
    END
  }

  /** Where a new group starts. */
  public enum Start {
    EARLIEST,
    LATEST
  }

  /** What follows an offset that its queue does not hold. */
  public enum OnOffsetGone {
    FAIL,
    EARLIEST
  }

  public RocketMqSourceSettings {
    topics = topics.stream().distinct().toList();
    tags = List.copyOf(tags);
    RocketMqClientSettings.check(nameServers, accessKey, secretKey, brokerTimeout);
    require(!topics.isEmpty(), "topics", "must name a topic");
    topics.forEach(topic -> RocketMqClientSettings.checkName(topic, "topics"));
    RocketMqClientSettings.checkName(group, "group");
    require(
        tags.stream().allMatch(tag -> tag.matches("[^|\\s]([^|]*[^|\\s])?") && !tag.equals("*")),
        "tags",
        "each must be one whole tag, without | or spaces at its ends; leave tags out to read all");
  }

  /** The tags in the syntax of a subscription. */
  String tagExpression() {
    return tags.isEmpty() ? "*" : String.join("||", tags);
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Needs name servers, topics and a group. */
  public static final class Builder extends RocketMqSourceSettingsBuilder {
    private Builder() {}

    public Builder untilEnd() {
      return until(Until.END);
    }
  }
}
