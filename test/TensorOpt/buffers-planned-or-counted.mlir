// Only outputs, and tensors of unknown or very large size, come from the heap. Remarks say which.
//
// RUN: piton-opt %s --piton-assign-buffers=remarks --verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=_tensor --implicit-check-not=piton.alloc
// RUN: grep -v // %s | piton-opt --piton-assign-buffers -o /dev/null 2>&1 | count 0

!v = tensor<96xf32>
!open = tensor<?xf32>
!huge = tensor<100000000xf32>

piton.kernel private @sums(%x: !v, %out: !v) -> !v {
  %y = piton.scan %x axis 0 : !v -> !v
  piton.kernel_yield %y : !v
}

piton.kernel private @fill(%x: f32, %n: i64, %out: !open) -> !open {
  %sized = piton.reshape %out sizes(%n) : !open -> !open
  %y = linalg.fill ins(%x : f32) outs(%sized : !open) -> !open
  piton.kernel_yield %y : !open
}

piton.kernel private @fill_huge(%x: f32, %out: !huge) -> !huge {
  %y = linalg.fill ins(%x : f32) outs(%out : !huge) -> !huge
  piton.kernel_yield %y : !huge
}

// CHECK-LABEL: func @static(%arg0: memref<96xf32>) -> memref<96xf32>
// CHECK: %[[X:.*]] = piton.address %arg0
// CHECK: %[[ONCE:.*]] = piton.alloc confined
// CHECK: piton.dispatch @sums ins(%[[X]] : !piton.buffer) outs(%[[ONCE]] : !piton.buffer)
// CHECK: %[[TWICE:.*]] = piton.call "new_tensor"
// CHECK: piton.dispatch @sums ins(%[[ONCE]] : !piton.buffer) outs(%[[TWICE]] : !piton.buffer)
// CHECK: piton.view %[[TWICE]][
func.func @static(%x: !v) -> !v {
  %empty = tensor.empty() : !v
  // expected-remark @below {{the 'tensor<96xf32>' is planned in its function's frame}}
  %once = piton.dispatch @sums ins(%x : !v) outs(%empty : !v) -> !v
  // expected-remark @below {{is counted, since its memory is needed outside its block}}
  %twice = piton.dispatch @sums ins(%once : !v) outs(%empty : !v) -> !v
  return %twice : !v
}

// CHECK-LABEL: func @unknown_size(
// CHECK: %[[ALL:.*]] = piton.call "new_tensor"
// CHECK: piton.dispatch @fill {{.*}} outs(%[[ALL]] :
// CHECK: piton.load %[[ALL]][
// CHECK: piton.call "release_tensor" [](%[[ALL]])
func.func @unknown_size(%x: f32, %n: i64, %at: index) -> f32 {
  %size = arith.index_cast %n : i64 to index
  %empty = tensor.empty(%size) : !open
  // expected-remark @below {{is counted, since its size is known only at run time}}
  %all = piton.dispatch @fill ins(%x, %n : f32, i64) outs(%empty : !open) -> !open
  %y = tensor.extract %all[%at] : !open
  return %y : f32
}

// CHECK-LABEL: func @too_large(
// CHECK: %[[ALL:.*]] = piton.call "new_tensor"
// CHECK: piton.call "release_tensor" [](%[[ALL]])
func.func @too_large(%x: f32, %at: index) -> f32 {
  %empty = tensor.empty() : !huge
  // expected-remark @below {{is counted, since it is too large for its function's frame}}
  %all = piton.dispatch @fill_huge ins(%x : f32) outs(%empty : !huge) -> !huge
  %y = tensor.extract %all[%at] : !huge
  return %y : f32
}
