// Tensors stay among nd ops, calls and constants, and the core ops are not for programs.
//
// RUN: piton-opt %s --nd-decompose --split-input-file --verify-diagnostics -o /dev/null

func.func @arith_on_tensors(%x: tensor<4xf32>) {
  // expected-error @below {{does not take or give tensors here}}
  // expected-note @below {{use nd ops, such as nd.add, nd.cond and nd.while_loop}}
  %y = arith.addf %x, %x : tensor<4xf32>
  return
}

// -----

func.func @scf_carries_a_tensor(%x: tensor<4xf32>, %n: index) {
  // expected-error @below {{does not take or give tensors here}}
  // expected-note @below {{use nd ops, such as nd.add, nd.cond and nd.while_loop}}
  %y = scf.for %i = %n to %n step %n iter_args(%held = %x) -> tensor<4xf32> {
    scf.yield %held : tensor<4xf32>
  }
  return
}

// -----

func.func @tensor_dialect() {
  // expected-error @below {{is not one of the ops that Piton runs}}
  // expected-note @below {{docs/language.md lists them; for tensors, use nd ops}}
  %y = tensor.empty() : tensor<4xf32>
  return
}

// -----

func.func @core_op() {
  // expected-error @below {{is not one of the ops that Piton runs}}
  // expected-note @below {{docs/language.md lists them; for tensors, use nd ops}}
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

func.func @constant_of_index() {
  // expected-error @below {{uses the type 'tensor<4xindex>', which Piton does not run}}
  // expected-note @below {{use index, i1, integers of 8 to 64 bits, f16, bf16, f32 or f64}}
  %y = arith.constant dense<0> : tensor<4xindex>
  return
}

// -----

func.func @sparse_constant() {
  // expected-error @below {{takes only numbers and 'dense<...>' here}}
  %y = arith.constant sparse<[[0]], [1.0]> : tensor<4xf32>
  return
}
