// Unpooling builds each plane in local memory, so it writes the result once. A wrong index is a fault.
// RUN: piton-opt %s --convert-nd-to-lt -o %t.mlir
// RUN: piton-run %t.mlir --check --auto-sync=off --count --input=1x1x1x2xf32=5,7 --input=1x1x1x2xi64=1,6 \
// RUN:   --expect=1x1x2x4xf32=0,5,0,0,0,0,7,0 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: not piton-run %t.mlir --input=1x1x1x2xf32=5,7 --input=1x1x1x2xi64=1,8 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FAULT

// CHECK: counts: copied_in=24 copied_out=32
// FAULT: error: {{.*}}has the index 8, but only 8 places
func.func @f(%x: tensor<1x1x1x2xf32>, %indices: tensor<1x1x1x2xi64>) -> tensor<1x1x2x4xf32> {
  %y = nd.max_unpool2d %x, %indices {kernel_size = array<i64: 2>}
      : (tensor<1x1x1x2xf32>, tensor<1x1x1x2xi64>) -> tensor<1x1x2x4xf32>
  return %y : tensor<1x1x2x4xf32>
}
