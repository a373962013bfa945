// What cannot be expanded is refused at its line, with what to write instead.
//
// RUN: piton-opt %s --piton-expand-upstream --piton-guard-program --split-input-file \
// RUN:   --verify-diagnostics -o /dev/null

func.func @missing_resource() {
  // expected-error @below {{names the resource 'absent', which is not in the file}}
  %y = arith.constant dense_resource<absent> : tensor<2xf32>
  return
}

// -----

func.func @short_resource() {
  // expected-error @below {{needs 8 bytes, but its resource has 4}}
  %y = arith.constant dense_resource<short> : tensor<2xf32>
  return
}

{-# dialect_resources: {builtin: {short: "0x040000000000803F"}} #-}

// -----

func.func @complex_numbers() {
  // expected-error @below {{uses the type 'tensor<2xcomplex<f32>>', which Piton does not run in}}
  // expected-note @below {{use tensors of a known rank}}
  %y = tensor.empty() : tensor<2xcomplex<f32>>
  return
}

// -----

func.func @unranked(%x: tensor<6xf32>) {
  // expected-error @below {{uses the type 'tensor<*xf32>', which Piton does not run in this op}}
  // expected-note @below {{use tensors of a known rank}}
  %y = tensor.cast %x : tensor<6xf32> to tensor<*xf32>
  return
}

// -----

// expected-error @below {{uses the type 'memref<4xf32, strided<[2]>>'}}
// expected-note @below {{memrefs of those with the identity layout}}
func.func @strided_memref(%zero: f32, %x: memref<4xf32, strided<[2]>>) {
  linalg.fill ins(%zero : f32) outs(%x : memref<4xf32, strided<[2]>>)
  return
}

// -----

func.func @softmax_of_integers(%x: tensor<4xi32>) {
  // expected-error @below {{needs one float type}}
  %y = linalg.softmax dimension(0) ins(%x : tensor<4xi32>) outs(%x : tensor<4xi32>) -> tensor<4xi32>
  return
}

// -----

func.func @concat_of_indices(%x: tensor<2xindex>) {
  // expected-error @below {{joins tensors of index; cast them to i64 first}}
  %y = tensor.concat dim(0) %x, %x : (tensor<2xindex>, tensor<2xindex>) -> tensor<4xindex>
  return
}

// -----

!weights = tensor<4x4x?x2xf32>
func.func @winograd_of_an_open_size(%w: tensor<2x3x3x?xf32>, %out: !weights) {
  // expected-error @below {{needs static sizes, and a transform that upstream has the matrices}}
  %y = linalg.winograd_filter_transform fmr(F_2_3)
      ins(%w : tensor<2x3x3x?xf32>) outs(%out : !weights) -> !weights
  return
}

// -----

func.func @memory_in_a_body(%out: tensor<4xf32>, %cell: memref<f32>) {
  %y = linalg.map outs(%out : tensor<4xf32>) (%old: f32) {
    // expected-error @below {{cannot be in the body of an op on tensors}}
    %r = memref.load %cell[] : memref<f32>
    linalg.yield %r : f32
  }
  return
}
