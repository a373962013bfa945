// `plain` asks for no tiles, and a kernel that has a schedule keeps it in any case.
//
// RUN: piton-opt %s --piton-choose-tiles | FileCheck %s
// RUN: piton-opt %s --piton-choose-tiles='plain remarks' --verify-diagnostics \
// RUN:   | FileCheck %s --check-prefixes=CHECK,PLAIN

!v = tensor<4096xf32>

// PLAIN: @open({{.*}}#piton.schedule<plain>
// expected-remark @below {{@open gets #piton.schedule<plain>: that was asked for}}
piton.kernel @open(%x: f32, %out: !v) -> !v {
  %y = linalg.fill ins(%x : f32) outs(%out : !v) -> !v
  piton.kernel_yield %y : !v
}

// CHECK: @given({{.*}}#piton.schedule<elementwise, tile = [3, 7]>
piton.kernel @given(%x: f32, %out: !v) -> !v
    attributes {schedule = #piton.schedule<elementwise, tile = [3, 7]>} {
  %y = linalg.fill ins(%x : f32) outs(%out : !v) -> !v
  piton.kernel_yield %y : !v
}
