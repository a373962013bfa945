// An op without a kernel is named as its user wrote it, at its own line.
// RUN: piton-opt %s --convert-nd-to-lt --split-input-file --verify-diagnostics

func.func @scan(%x: tensor<8xf32>) -> tensor<8xf32> {
  // expected-error @+2 {{'nd.cumsum' op has no kernel yet}}
  // expected-note @+1 {{docs/generating.md}}
  %y = nd.cumsum %x : (tensor<8xf32>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// -----

func.func @sort(%x: tensor<8xf32>) -> tensor<8xf32> {
  // expected-error @+2 {{'nd.sort' op has no kernel yet}}
  // expected-note @+1 {{docs/generating.md}}
  %y = nd.sort %x : (tensor<8xf32>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// -----

func.func @bytes(%x: tensor<8xi8>) -> tensor<8xi8> {
  // expected-error @+2 {{'nd.add' op has no kernel yet for 'i8'}}
  // expected-note @+1 {{use f32}}
  %y = nd.add %x, %x : (tensor<8xi8>, tensor<8xi8>) -> tensor<8xi8>
  return %y : tensor<8xi8>
}
