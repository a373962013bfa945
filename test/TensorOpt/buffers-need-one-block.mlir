// RUN: piton-opt %s --piton-assign-buffers --split-input-file --verify-diagnostics

// expected-error @below {{has tensors, so it needs a body of one block}}
func.func private @declared(tensor<4xf32>) -> tensor<4xf32>

// -----

// expected-error @below {{has tensors, so it needs a body of one block}}
func.func @branches(%x: tensor<4xf32>) -> tensor<4xf32> {
  cf.br ^next
^next:
  return %x : tensor<4xf32>
}
