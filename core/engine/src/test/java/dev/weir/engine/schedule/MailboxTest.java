package dev.weir.engine.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

final class MailboxTest {
  private static final long FOREVER_NANOS = TimeUnit.DAYS.toNanos(1);

  private final Mailbox mailbox = new Mailbox();
  private final List<String> ran = new ArrayList<>();

  @Test
  void tasksRunInOrderIncludingThoseThatTheyPost() {
    mailbox.post(() -> mailbox.post(() -> ran.add("posted by the first")));
    mailbox.post(() -> ran.add("second"));

    mailbox.runTasks();

    assertThat(ran).containsExactly("second", "posted by the first");
    assertThat(mailbox.isEmpty()).isTrue();
  }

  @Test
  void tasksAfterOneThatThrowsStayForTheNextCall() {
    mailbox.post(
        () -> {
          throw new IllegalStateException();
        });
    mailbox.post(() -> ran.add("later"));

    assertThatThrownBy(mailbox::runTasks).isInstanceOf(IllegalStateException.class);
    assertThat(ran).isEmpty();

    mailbox.runTasks();
    assertThat(ran).containsExactly("later");
  }

  @Test
  void postWakesTheOwnerThatIsWaiting() throws InterruptedException {
    Thread owner =
        Thread.ofPlatform()
            .daemon()
            .start(
                () -> {
                  while (mailbox.isEmpty()) {
                    mailbox.await(FOREVER_NANOS);
                  }
                });
    await().until(() -> owner.getState() == Thread.State.TIMED_WAITING);

    mailbox.post(() -> {});

    assertThat(owner.join(Duration.ofMinutes(1))).isTrue();
  }
}
