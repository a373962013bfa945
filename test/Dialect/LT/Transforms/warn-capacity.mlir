// RUN: piton-opt %s --split-input-file --verify-diagnostics -o /dev/null
//
// piton-opt runs the pass unasked, but it has a flag too.
// RUN: piton-opt %s --split-input-file --lt-warn-capacity -o /dev/null 2>&1 | FileCheck %s
// CHECK: warning: 'lt.alloc' takes local memory to 196640 bytes

func.func @exactly_full() {
  %t = lt.alloc : !lt.tensor<196608xi8, vecin>
  return
}

// -----

func.func @buffers_round_up_to_a_data_block() {
  // expected-note @below {{196608 bytes: '!lt.tensor<196577xi8, vecin>'}}
  %large = lt.alloc : !lt.tensor<196577xi8, vecin>
  // expected-warning @below {{takes local memory to 196640 bytes, but the device has 196608}}
  // expected-note @below {{32 bytes}}
  %small = lt.alloc : !lt.tensor<1xi8, vecin>
  %unreported = lt.alloc : !lt.tensor<1xi8, vecin>
  return
}

// -----

func.func @queue_counts_each_buffer() {
  %n = arith.constant 20000 : index
  // expected-warning @below {{'lt.queue' takes local memory to 240000 bytes}}
  // expected-note @below {{240000 bytes}}
  %q = lt.queue buffers(3) size(%n) : !lt.queue<?xf32, vecin>
  return
}

// -----

func.func @regions_give_their_buffers_back(%c: i1) {
  scf.if %c {
    %a = lt.alloc : !lt.tensor<100000xi8, vecin>
  } else {
    %b = lt.alloc : !lt.tensor<100000xi8, vecin>
  }
  %after = lt.alloc : !lt.tensor<100000xi8, vecin>
  return
}

// -----

func.func private @callee() {
  // expected-warning @below {{takes local memory to 200000 bytes}}
  // expected-note @below {{100000 bytes}}
  %t = lt.alloc : !lt.tensor<100000xi8, vecin>
  return
}

func.func @callers_buffers_count() {
  call @callee() : () -> ()
  // expected-note @below {{100000 bytes}}
  %t = lt.alloc : !lt.tensor<100000xi8, vecin>
  call @callee() : () -> ()
  return
}

// -----

func.func @run_time_sizes_and_recursion_are_not_guessed(%n: index) {
  %unknown = lt.alloc size(%n) : !lt.tensor<?xi8, vecin>
  %t = lt.alloc : !lt.tensor<100000xi8, vecin>
  call @run_time_sizes_and_recursion_are_not_guessed(%n) : (index) -> ()
  return
}
