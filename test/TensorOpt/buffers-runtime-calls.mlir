// A function of the runtime gets its tensors as buffers. A counted one is released after the call.
//
// RUN: piton-opt %s --piton-assign-buffers | FileCheck %s --implicit-check-not=release_tensor

!open = tensor<?xi64>

// CHECK: %[[FIRST:.*]] = piton.call "new_tensor"
// CHECK: piton.call "repeat_indices" {{.*}}%[[FIRST]],
// CHECK: %[[SECOND:.*]] = piton.call "new_tensor"
// CHECK: piton.call "repeat_indices" {{.*}}%[[FIRST]], %[[SECOND]],
// CHECK: piton.call "release_tensor" [](%[[FIRST]])
// CHECK: piton.view %[[SECOND]][
func.func @twice(%x: !open, %n: i64) -> !open {
  %first = piton.compute "repeat_indices" [](%x) numbers(%n) sizes(%n) : (!open) -> !open
  %second = piton.compute "repeat_indices" [](%first) numbers(%n) sizes(%n) : (!open) -> !open
  return %second : !open
}
