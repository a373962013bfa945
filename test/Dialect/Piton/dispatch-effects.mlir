// An unused dispatch on tensors is dead. One on buffers writes them, and stays.
//
// RUN: piton-opt %s --canonicalize | FileCheck %s

!v = tensor<8xf32>
piton.kernel @same(%x: f32, %out: !v) -> !v {
  piton.kernel_yield %out : !v
}

// CHECK-LABEL: func @main(
// CHECK-NEXT: piton.dispatch {{.*}} !piton.buffer)
// CHECK-NEXT: return
func.func @main(%x: f32, %out: !v, %buffer: !piton.buffer) {
  %y = piton.dispatch @same ins(%x : f32) outs(%out : !v) -> !v
  piton.dispatch @same ins(%x : f32) outs(%buffer : !piton.buffer)
  return
}
