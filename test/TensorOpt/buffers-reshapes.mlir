// A reshape shares its input's buffer.
//
// RUN: piton-opt %s --piton-assign-buffers | FileCheck %s --implicit-check-not=new_tensor \
// RUN:   --implicit-check-not=piton.alloc --implicit-check-not=piton.dispatch

!m = tensor<8x12xf32>
!flat = tensor<96xf32>

piton.kernel private @fill(%x: f32, %out: !m) -> !m {
  %y = linalg.fill ins(%x : f32) outs(%out : !m) -> !m
  piton.kernel_yield %y : !m
}

// CHECK-LABEL: func @of_an_argument(
// CHECK: %[[X:.*]] = piton.address %arg0
// CHECK: piton.view %[[X]][{{.*}} : memref<96xf32>
func.func @of_an_argument(%x: !m) -> !flat {
  %y = piton.reshape %x : !m -> !flat
  return %y : !flat
}

// CHECK-LABEL: func @of_an_output(
// CHECK: %[[OUT:.*]] = piton.call "new_tensor"
// CHECK: piton.dispatch @fill {{.*}} outs(%[[OUT]] :
// CHECK: piton.view %[[OUT]][{{.*}} : memref<96xf32>
func.func @of_an_output(%x: f32) -> !flat {
  %empty = tensor.empty() : !m
  %filled = piton.dispatch @fill ins(%x : f32) outs(%empty : !m) -> !m
  %y = piton.reshape %filled : !m -> !flat
  return %y : !flat
}
