// RUN: piton-opt %s --piton-set-target=cpu=haswell --convert-nd-to-linalg --piton-prepare-linalg \
// RUN:   --piton-form-kernels --piton-choose-tiles --piton-join-kernels=remarks --verify-diagnostics | FileCheck %s

!heads = tensor<4x?x16xf32>
!scores = tensor<4x?x?xf32>

// CHECK: piton.kernel private @joined_0({{.*}}schedule<chain, tile = [{{[0-9]+}}]>
// CHECK: %[[SCORES:.*]] = piton.dispatch
// CHECK: %[[SHARES:.*]] = piton.dispatch {{.*}} ins({{.*}}%[[SCORES]]
// CHECK: %[[MIX:.*]] = piton.dispatch {{.*}} ins({{.*}}%[[SHARES]]
// CHECK: piton.kernel_yield %[[MIX]]
// CHECK-LABEL: func.func @attention
// CHECK: piton.dispatch @joined_0
// CHECK-NOT: piton.dispatch
func.func @attention(%q: !heads, %k: !heads, %v: !heads) -> !heads {
  %scores = nd.matmul %q, %k {transpose_b = true} : (!heads, !heads)
  %shares = nd.softmax %scores : (!scores)
  // expected-remark @below {{become one: a few rows of the scores at a time stay in cache}}
  %y = nd.matmul %shares, %v : (!scores, !heads)
  return %y : !heads
}

!square = tensor<512x512xf32>

// The second product needs all the rows of its right factor at once.
// CHECK-LABEL: func.func @on_the_right
// CHECK-NOT: @joined
// CHECK: return
func.func @on_the_right(%q: tensor<64x16xf32>, %k: tensor<16x64xf32>, %v: tensor<8x64xf32>) -> tensor<8x64xf32> {
  %scores = nd.matmul %q, %k : (tensor<64x16xf32>, tensor<16x64xf32>)
  %shares = nd.softmax %scores : (tensor<64x64xf32>)
  %y = nd.matmul %v, %shares : (tensor<8x64xf32>, tensor<64x64xf32>)
  return %y : tensor<8x64xf32>
}

// CHECK-LABEL: func.func @scan
// CHECK: piton.dispatch @joined_1
// CHECK-NOT: piton.dispatch
func.func @scan(%x: !square) -> !square {
  %sums = nd.cumsum %x {axis = 1} : (!square)
  // expected-remark @below {{become one: a few rows at a time stay in cache until they are read}}
  %y = nd.exp %sums : (!square)
  return %y : !square
}

// CHECK: piton.kernel private @joined_2({{.*}}schedule<together>
// CHECK-LABEL: func.func @one_factor
// CHECK: :2 = piton.dispatch @joined_2
// CHECK-NOT: piton.dispatch
func.func @one_factor(%x: !square, %a: !square, %b: !square) -> (!square, !square) {
  %first = nd.matmul %x, %a : (!square, !square)
  // expected-remark @below {{become one: they are products with the same left factor}}
  %second = nd.matmul %x, %b : (!square, !square)
  return %first, %second : !square, !square
}

// CHECK-LABEL: func.func @one_after_the_other
// CHECK-NOT: @joined
func.func @one_after_the_other(%x: !square, %a: !square) -> !square {
  %first = nd.matmul %x, %a : (!square, !square)
  %second = nd.matmul %x, %first : (!square, !square)
  return %second : !square
}
