package dev.weir.http;

import dev.weir.api.error.WeirException;

/** Why a request gets no answer about its records, and the status that says so. */
record Refusal(int status, WeirException cause) {
  Refusal(WeirException cause) {
    this(cause.descriptor().projection().httpStatus(), cause);
  }
}
