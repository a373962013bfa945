// An attribute with a dot in its name belongs to someone else, and is kept. Any other must be the
// op's own.
//
// RUN: piton-opt %s --split-input-file --verify-diagnostics | piton-opt --canonicalize | FileCheck %s

!m = tensor<4x6xf32>

// CHECK: nd.exp %arg0 {model.layer = 3 : i64} :
// CHECK: nd.softmax %0 {axis = 0 : i64, model.name = "shares"} :
func.func @kept(%x: !m) -> !m {
  %power = nd.exp %x {model.layer = 3} : (!m) -> !m
  %y = nd.softmax %power {axis = 0, model.name = "shares"} : (!m)
  return %y : !m
}

// -----

func.func @no_dot(%x: tensor<4xf32>) {
  // expected-error @below {{'layer'}}
  // expected-note @below {{it takes none}}
  %y = nd.exp %x {layer = 3} : (tensor<4xf32>) -> tensor<4xf32>
  return
}
