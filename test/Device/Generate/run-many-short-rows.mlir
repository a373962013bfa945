// A tile of more than 255 short rows of bf16 is summed with no scalar access.
// RUN: piton-opt %s --convert-nd-to-lt=blocks=1 -o %t.mlir
// RUN: piton-run %t.mlir --check --auto-sync=off --count --input=600x6xbf16=1.5 --expect=600xbf16=9 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning

// CHECK: counts: copied_in=7200 copied_out=1200 {{.*}} scalar_accesses=0
func.func @f(%x: tensor<600x6xbf16>) -> tensor<600xbf16> {
  %y = nd.reduce_sum %x {axis = array<i64: 1>} : (tensor<600x6xbf16>) -> tensor<600xbf16>
  return %y : tensor<600xbf16>
}
