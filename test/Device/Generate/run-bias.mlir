// A bias and a leaky ReLU on unaligned rows. Each element moves once, and the bias once for each block.
// RUN: piton-opt %s --convert-nd-to-lt=blocks=2 -o %t.mlir
// RUN: piton-run %t.mlir --check --auto-sync=off --count --input=100x5xf16=-4 --input=5xf16=0,2,4,6,8 \
// RUN:   --output=%t.npy 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: piton-run %t.mlir --check --auto-sync=off --count --input=2x5xf16=-4,-4,-4,-4,-4,1,1,1,1,1 --input=5xf16=0,2,4,6,8 \
// RUN:   --expect=2x5xf16=-1,-0.5,0,2,4,1,3,5,7,9

// CHECK: counts: copied_in=1020 copied_out=1000 {{.*}} scalar_accesses=0
func.func @f(%x: tensor<?x5xf16>, %bias: tensor<5xf16>) -> tensor<?x5xf16> {
  %sum = nd.add %x, %bias : (tensor<?x5xf16>, tensor<5xf16>) -> tensor<?x5xf16>
  %y = nd.leaky_relu %sum {alpha = 0.25 : f32} : (tensor<?x5xf16>) -> tensor<?x5xf16>
  return %y : tensor<?x5xf16>
}
