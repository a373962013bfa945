// RUN: piton-opt %s --lt-resolve-queues=remarks --verify-diagnostics | FileCheck %s

!q = !lt.queue<8xf32, vecin>
!t = !lt.tensor<8xf32, vecin>
!anyq = !lt.queue<?xf32, vecin>
!any = !lt.tensor<?xf32, vecin>

// CHECK-LABEL: func @first_in_is_first_out
// CHECK:      %[[A:.*]] = lt.alloc :
// CHECK-NEXT: %[[B:.*]] = lt.alloc :
// CHECK-NEXT: lt.abs %[[A]], %[[B]]
// CHECK-NEXT: lt.exp %[[B]], %[[A]]
// CHECK-NEXT: return
func.func @first_in_is_first_out() {
  %q = lt.queue buffers(2) : !q
  %a = lt.alloc_tensor %q : !q -> !t
  %b = lt.alloc_tensor %q : !q -> !t
  lt.abs %a, %b count(8) : !t, !t
  lt.enque %q, %b : !q, !t
  lt.enque %q, %a : !q, !t
  %first = lt.deque %q : !q -> !t
  %second = lt.deque %q : !q -> !t
  lt.exp %first, %second count(8) : !t, !t
  lt.free_tensor %q, %first : !q, !t
  lt.free_tensor %q, %second : !q, !t
  return
}

// The queue op stays for the sake of its guards.
// CHECK-LABEL: func @balanced_loop_with_run_time_sizes
// CHECK-SAME: (%[[BUFFERS:.*]]: index, %[[SIZE:.*]]: index)
// CHECK-NEXT: lt.queue buffers(%[[BUFFERS]]) size(%[[SIZE]])
// CHECK-NEXT: %[[T:.*]] = lt.alloc size(%[[SIZE]])
// CHECK-NEXT: scf.for
// CHECK-NEXT:   lt.slice %[[T]]
// CHECK-NEXT:   lt.abs %[[T]], %[[T]]
// CHECK-NEXT: }
func.func @balanced_loop_with_run_time_sizes(%buffers: index, %n: index) {
  %q = lt.queue buffers(%buffers) size(%n) : !anyq
  scf.for %i = %buffers to %n step %n {
    %t = lt.alloc_tensor %q : !anyq -> !any
    %view = lt.slice %t offset(8) : !any -> !any
    lt.enque %q, %view : !anyq, !any
    %u = lt.deque %q : !anyq -> !any
    lt.abs %u, %u count(8) : !any, !any
    lt.free_tensor %q, %u : !anyq, !any
  }
  return
}

// CHECK-LABEL: func @more_taken_than_there_are
// CHECK-COUNT-2: lt.alloc_tensor
func.func @more_taken_than_there_are() {
  // expected-remark @below {{this queue is kept at run time, which stops fusion through it: it may run out of free buffers}}
  %q = lt.queue buffers(1) : !q
  %a = lt.alloc_tensor %q : !q -> !t
  lt.enque %q, %a : !q, !t
  %b = lt.alloc_tensor %q : !q -> !t
  return
}

// CHECK-LABEL: func @run_time_buffer_count_may_be_one
// CHECK-COUNT-2: lt.alloc_tensor
func.func @run_time_buffer_count_may_be_one(%n: index) {
  // expected-remark @below {{it may run out of free buffers}}
  %q = lt.queue buffers(%n) : !q
  %a = lt.alloc_tensor %q : !q -> !t
  %b = lt.alloc_tensor %q : !q -> !t
  return
}

// CHECK-LABEL: func @nothing_queued
// CHECK: lt.deque
func.func @nothing_queued() {
  // expected-remark @below {{it may be empty at an lt.deque}}
  %q = lt.queue buffers(1) : !q
  %t = lt.deque %q : !q -> !t
  return
}

// Each round reads what the round before it fetched, so the two buffers change places.
// CHECK-LABEL: func @prefetching_loop
// CHECK: lt.deque
func.func @prefetching_loop(%n: index) {
  // expected-remark @below {{a loop or branch leaves it in another state than it found it in}}
  %q = lt.queue buffers(2) : !q
  %first = lt.alloc_tensor %q : !q -> !t
  lt.enque %q, %first : !q, !t
  scf.for %i = %n to %n step %n {
    %next = lt.alloc_tensor %q : !q -> !t
    lt.enque %q, %next : !q, !t
    %t = lt.deque %q : !q -> !t
    lt.free_tensor %q, %t : !q, !t
  }
  return
}

// CHECK-LABEL: func @enqueued_on_one_path
// CHECK: lt.enque
func.func @enqueued_on_one_path(%c: i1) {
  // expected-remark @below {{a loop or branch leaves it in another state}}
  %q = lt.queue buffers(1) : !q
  %t = lt.alloc_tensor %q : !q -> !t
  scf.if %c {
    lt.enque %q, %t : !q, !t
  }
  return
}

// CHECK-LABEL: func @either_tensor
// CHECK: lt.enque
func.func @either_tensor(%c: i1) {
  // expected-remark @below {{it is given a tensor that is not known to be held}}
  %q = lt.queue buffers(2) : !q
  %a = lt.alloc_tensor %q : !q -> !t
  %b = lt.alloc_tensor %q : !q -> !t
  %t = arith.select %c, %a, %b : !t
  lt.enque %q, %t : !q, !t
  return
}

func.func private @use(%q: !q) {
  return
}

// CHECK-LABEL: func @passed_to_a_call
// CHECK: lt.alloc_tensor
func.func @passed_to_a_call() {
  // expected-remark @below {{it passes through a call or control flow}}
  %q = lt.queue buffers(1) : !q
  %t = lt.alloc_tensor %q : !q -> !t
  call @use(%q) : (!q) -> ()
  return
}
