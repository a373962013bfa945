// A gradient becomes the ops that one would write by hand, and no tape is left.
//
// RUN: piton-opt %s --nd-decompose | FileCheck %s --implicit-check-not=nd.tape \
// RUN:   --implicit-check-not=nd.gradient --implicit-check-not=piton.empty_stack

!v = tensor<4xf32>
!m = tensor<3x4xf32>

// CHECK-LABEL: func @chain_rule(
// CHECK-NEXT: %[[SINE:.*]] = nd.sin %arg0
// CHECK-NEXT: %[[POWER:.*]] = nd.exp %[[SINE]]
// CHECK-NEXT: %[[OUTER:.*]] = nd.multiply %arg1, %[[POWER]]
// CHECK-NEXT: %[[COSINE:.*]] = nd.cos %arg0
// CHECK-NEXT: %[[DX:.*]] = nd.multiply %[[OUTER]], %[[COSINE]]
// CHECK-NEXT: return %[[DX]]
func.func @chain_rule(%x: !v, %seed: !v) -> !v {
  %tape, %y = nd.tape ({
    nd.watch %x : (!v) -> ()
    %sine = nd.sin %x : (!v) -> !v
    %power = nd.exp %sine : (!v) -> !v
    nd.yield %power : !v
  }) : () -> (!nd.tape, !v)
  %dx = nd.gradient %tape, %y, %x, %seed {output_gradient = true} : (!nd.tape, !v, !v, !v) -> !v
  return %dx : !v
}

// CHECK-LABEL: func @broadcast_becomes_a_sum(
// CHECK-NEXT: %[[SUM:.*]] = nd.core.reduce <add> %arg2 axes [0]
// CHECK-NEXT: return %[[SUM]]
func.func @broadcast_becomes_a_sum(%x: !m, %bias: !v, %seed: !m) -> !v {
  %tape, %y = nd.tape ({
    nd.watch %bias : (!v) -> ()
    %sum = nd.add %x, %bias : (!m, !v) -> !m
    nd.yield %sum : !m
  }) : () -> (!nd.tape, !m)
  %d = nd.gradient %tape, %y, %bias, %seed {output_gradient = true} : (!nd.tape, !m, !v, !m) -> !v
  return %d : !v
}

// Were the twin taken for the watched value, the gradient would be 3 * seed + 3 * seed.
// CHECK-LABEL: func @watched_constant_stays_apart(
// CHECK-NEXT: %[[THREE:.*]] = arith.constant dense<3.000000e+00>
// CHECK-NEXT: %[[THREES:.*]] = nd.core.broadcast %[[THREE]]
// CHECK-NEXT: %[[D:.*]] = nd.multiply %arg0, %[[THREES]]
// CHECK-NEXT: return %[[D]]
func.func @watched_constant_stays_apart(%seed: !v) -> !v {
  %watched = arith.constant dense<3.0> : !v
  %twin = arith.constant dense<3.0> : !v
  %tape, %y = nd.tape ({
    nd.watch %watched : (!v) -> ()
    %product = nd.multiply %watched, %twin : (!v, !v) -> !v
    nd.yield %product : !v
  }) : () -> (!nd.tape, !v)
  %d = nd.gradient %tape, %y, %watched, %seed {output_gradient = true}
      : (!nd.tape, !v, !v, !v) -> !v
  return %d : !v
}

// One stack is enough: the slope needs only what went into the sine.
// CHECK-LABEL: func @loop_saves_its_steps(
// CHECK: piton.empty_stack {{.*}}tensor<4xf32>
// CHECK: scf.while
// CHECK: nd.sin %[[SO_FAR:[a-z0-9]+]]
// CHECK: piton.push {{.*}}%[[SO_FAR]]
// CHECK: scf.while
// CHECK: %{{.*}}, %[[POPPED:.*]] = piton.pop
// CHECK: nd.cos %[[POPPED]]
func.func @loop_saves_its_steps(%x: !v, %steps: !m) -> !v {
  %tape, %y = nd.tape ({
    nd.watch %x : (!v) -> ()
    %last = nd.foldl %steps, %x ({
    ^bb0(%so_far: !v, %row: !v):
      %sine = nd.sin %so_far : (!v) -> !v
      nd.yield %sine : !v
    }) : (!m, !v) -> !v
    nd.yield %last : !v
  }) : () -> (!nd.tape, !v)
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, !v, !v) -> !v
  return %dx : !v
}

// CHECK-LABEL: func @loop_without_a_gradient_saves_nothing(
// CHECK: scf.while
// CHECK-NOT: scf.while
// CHECK: return
func.func @loop_without_a_gradient_saves_nothing(%x: !v, %steps: !m) -> !v {
  %tape, %y = nd.tape ({
    nd.watch %x : (!v) -> ()
    %last = nd.foldl %steps, %x ({
    ^bb0(%so_far: !v, %row: !v):
      %sine = nd.sin %so_far : (!v) -> !v
      nd.yield %sine : !v
    }) : (!m, !v) -> !v
    nd.yield %last : !v
  }) : () -> (!nd.tape, !v)
  return %y : !v
}
