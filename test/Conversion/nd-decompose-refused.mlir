// Only some ops and types may hold tensors, and the core ops are not for programs.
//
// RUN: piton-opt %s --nd-decompose --split-input-file --verify-diagnostics -o /dev/null

func.func @vector_from_a_tensor(%x: tensor<4xf32>, %i: index, %padding: f32) {
  // expected-error @below {{does not take or give tensors here}}
  %y = vector.transfer_read %x[%i], %padding : tensor<4xf32>, vector<4xf32>
  return
}

// -----

func.func @core_op() {
  // expected-error @below {{is not one of the ops that Piton runs}}
  // expected-note @below {{docs/language.md lists them; for tensors, use nd, linalg, tensor or tosa ops}}
  %y = nd.core.iota axis 0 : tensor<4xi64>
  return
}

// -----

// expected-error @below {{must stand inside a func.func}}
%now = nd.timestamp : () -> tensor<f64>

// -----

// expected-error @below {{uses the type 'tensor<*xf32>', which Piton does not run}}
// expected-note @below {{use index, i1, integers of 8 to 64 bits, f16, bf16, f32 or f64; memrefs}}
func.func @unranked_argument(%x: tensor<*xf32>) {
  return
}

// -----

// expected-error @below {{uses the type '!nd.tape', which Piton does not run}}
// expected-note @below {{use index, i1, integers of 8 to 64 bits, f16, bf16, f32 or f64; memrefs}}
func.func @tape_as_an_argument(%tape: !nd.tape) {
  return
}

// -----

func.func @sparse_constant() {
  // expected-error @below {{takes only numbers, 'dense<...>' and 'dense_resource<...>' here}}
  %y = arith.constant sparse<[[0]], [1.0]> : tensor<4xf32>
  return
}
