// A scan along the last axis crosses lanes. Along another, it adds whole tiles of lanes.
//
// RUN: piton-opt %s --piton-tile-kernels | FileCheck %s --check-prefix=LAST
// RUN: sed 's/axis 1/axis 0/' %s | piton-opt --piton-tile-kernels \
// RUN:   | FileCheck %s --check-prefix=FIRST --implicit-check-not=piton.scan_row

!m = tensor<64x4000xf32>

piton.kernel private @sums(%x: !m, %out: !m) -> !m
    attributes {schedule = #piton.schedule<scan, tile = [200]>} {
  %y = piton.scan %x axis 1 reverse : !m -> !m
  piton.kernel_yield %y : !m
}

// LAST: piton.scan_row {{.*}} of f32 {{.*}} reverse
// FIRST: piton.parallel %c20_i64
// FIRST: piton.lanes
// FIRST: arith.addf
func.func @main(%x: !piton.buffer, %y: !piton.buffer) {
  piton.dispatch @sums ins(%x : !piton.buffer) outs(%y : !piton.buffer)
  return
}
