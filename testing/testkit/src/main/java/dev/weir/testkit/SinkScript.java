package dev.weir.testkit;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/** How a {@link ScriptedSink} answers a write. It runs on an I/O thread, and may block or throw. */
@FunctionalInterface
public interface SinkScript {
  SinkScript ACCEPT = rejectRows(_ -> false);

  /** Stores the rows, and then fails as if the reply had been lost. */
  SinkScript LOSE_REPLY =
      call -> {
        call.store(call.rows());
        throw Errors.RESPONSE_TIMEOUT.because("the reply was lost");
      };

  SinkScript UNREACHABLE =
      _ -> {
        throw Errors.CONNECTION_FAILED.because("the sink is down");
      };

  /** Never answers, until the thread is interrupted. */
  SinkScript HANG =
      _ -> {
        while (!Thread.currentThread().isInterrupted()) {
          LockSupport.park();
        }
        throw Errors.RESPONSE_TIMEOUT.because("the write was interrupted");
      };

  WriteResult answer(Call call);

  /** One write. */
  interface Call {
    int shard();

    int replica();

    String token();

    List<Row> rows();

    /** Keeps rows in the shard, unless a write with this token has already kept some. */
    void store(List<Row> rows);
  }

  /** Stores the good rows, and names the bad ones. */
  static SinkScript rejectRows(Predicate<Row> bad) {
    return call -> {
      List<Row> good = new ArrayList<>();
      Map<Integer, WeirException> rejected = new HashMap<>();
      for (int i = 0; i < call.rows().size(); i++) {
        Row row = call.rows().get(i);
        if (bad.test(row)) {
          rejected.put(i, rejection(row));
        } else {
          good.add(row);
        }
      }
      call.store(good);
      return new WriteResult.RowsRejected(rejected);
    };
  }

  /** Stores nothing of a batch that has a bad row, and does not say which row that is. */
  static SinkScript rejectBatchesWith(Predicate<Row> bad) {
    return call ->
        call.rows().stream()
            .filter(bad)
            .findFirst()
            .<WriteResult>map(row -> new WriteResult.SomeRowRejected(rejection(row)))
            .orElseGet(() -> ACCEPT.answer(call));
  }

  /** Stores nothing of a batch that has a bad row, and names the first such row. */
  static SinkScript nameFirstOf(Predicate<Row> bad) {
    return call -> {
      for (int i = 0; i < call.rows().size(); i++) {
        if (bad.test(call.rows().get(i))) {
          return new WriteResult.RowsAtFault(Map.of(i, rejection(call.rows().get(i))));
        }
      }
      return ACCEPT.answer(call);
    };
  }

  /** Like a real server's, the message quotes the row. */
  private static WeirException rejection(Row row) {
    return Errors.SINK_REJECTED.because("the script rejects it").with(ErrorField.MESSAGE, row);
  }
}
