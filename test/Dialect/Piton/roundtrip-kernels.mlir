// RUN: piton-opt %s | piton-opt | FileCheck %s
// RUN: piton-opt %s --mlir-print-op-generic | piton-opt | FileCheck %s
// RUN: piton-opt %s --emit-bytecode | piton-opt | FileCheck %s

!v = tensor<8xf32>

// CHECK: piton.kernel private @fill(%arg0: f32, %arg1: tensor<8xf32>) -> tensor<8xf32>
// CHECK-SAME: attributes {schedule = #piton.schedule<elementwise, tile = [1, 8]>}
// CHECK: piton.kernel_yield %0 : tensor<8xf32>
piton.kernel private @fill(%x: f32, %out: !v) -> !v
    attributes {schedule = #piton.schedule<elementwise, tile = [1, 8]>} {
  %y = linalg.fill ins(%x : f32) outs(%out : !v) -> !v
  piton.kernel_yield %y : !v
}

// CHECK: piton.kernel @no_inputs(%arg0: tensor<8xf32>, %arg1: tensor<8xf32>) -> ({{.*}}) {
piton.kernel @no_inputs(%first: !v, %second: !v) -> (!v, !v) {
  piton.kernel_yield %first, %second : !v, !v
}

// CHECK-LABEL: func @dispatches(
func.func @dispatches(%x: f32, %out: !v, %buffer: !piton.buffer) {
  // CHECK-NEXT: = piton.dispatch @fill ins(%arg0 : f32) outs(%arg1 : tensor<8xf32>) -> tensor<8xf32>
  %y = piton.dispatch @fill ins(%x : f32) outs(%out : !v) -> !v
  // CHECK-NEXT: :2 = piton.dispatch @no_inputs outs(%arg1, %0 :
  %both:2 = piton.dispatch @no_inputs outs(%out, %y : !v, !v) -> !v, !v
  // CHECK-NEXT: {{^ *}}piton.dispatch @fill ins(%arg0 : f32) outs(%arg2 : !piton.buffer){{$}}
  piton.dispatch @fill ins(%x : f32) outs(%buffer : !piton.buffer)
  return
}

// CHECK-LABEL: func private @schedules(
func.func private @schedules() attributes {test.all = [
  // CHECK-SAME: #piton.schedule<plain>, #piton.schedule<in_order>, #piton.schedule<scan, tile = [64]>
  #piton.schedule<plain>, #piton.schedule<in_order>, #piton.schedule<scan, tile = [64]>,
  // CHECK-SAME: <interleave, tile = [1, 2]>, #piton.schedule<rows, tile = [3, 4]>
  #piton.schedule<interleave, tile = [1, 2]>, #piton.schedule<rows, tile = [3, 4]>,
  // CHECK-SAME: <split_rows, tile = [16777216, 1]>
  #piton.schedule<split_rows, tile = [16777216, 1]>,
  // CHECK-SAME: <transpose, tile = [5, 6], registers = [8]>
  #piton.schedule<transpose, tile = [5, 6], registers = [8]>,
  // CHECK-SAME: <columns, tile = [7, 8], registers = [3]>
  #piton.schedule<columns, tile = [7, 8], registers = [3]>,
  // CHECK-SAME: <matmul, tile = [132, 512, 384], registers = [6, 256]>
  #piton.schedule<matmul, tile = [132, 512, 384], registers = [6, 256]>]}
