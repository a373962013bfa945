// The upstream ops and types that a program may not use.
//
// RUN: piton-opt %s --split-input-file --verify-diagnostics --piton-guard-program -o /dev/null

func.func @unlisted_op(%m: memref<8xf32>) {
  // expected-error @below {{is not one of the ops that Piton runs}}
  // expected-note @below {{for a part of a memref, use lt.slice}}
  %v = memref.expand_shape %m [[0, 1]] output_shape [2, 4] : memref<8xf32> into memref<2x4xf32>
  return
}

// -----

// expected-error @below {{must stand inside a func.func}}
%outside = arith.constant 0 : i32

// -----

// expected-error @below {{uses the type 'i7', which Piton does not run}}
// expected-note @below {{use index, i1, integers of 8 to 64 bits}}
func.func @odd_integer(%x: i7) {
  return
}

// -----

// expected-error @below {{uses the type 'tensor<*xf32>', which Piton does not run}}
// expected-note @below {{use index, i1, integers of 8 to 64 bits}}
func.func @tensor(%x: tensor<*xf32>) {
  return
}

// -----

// expected-error @below {{uses the type 'vector<2x2xf32>', which Piton does not run}}
// expected-note @below {{use index, i1, integers of 8 to 64 bits}}
func.func @matrix_vector(%x: vector<2x2xf32>) {
  return
}

// -----

// expected-error @below {{uses the type 'vector<1025xf32>', which Piton does not run}}
// expected-note @below {{use index, i1, integers of 8 to 64 bits}}
func.func @long_vector(%x: vector<1025xf32>) {
  return
}

// -----

// expected-error @below {{uses the type 'vector<[4]xf32>', which Piton does not run}}
// expected-note @below {{use index, i1, integers of 8 to 64 bits}}
func.func @scalable_vector(%x: vector<[4]xf32>) {
  return
}

// -----

// expected-error @below {{uses the type 'memref<8xf32, strided<[2]>>', which Piton does not run}}
// expected-note @below {{use index, i1, integers of 8 to 64 bits}}
func.func @strided_memref(%x: memref<8xf32, strided<[2]>>) {
  return
}

// -----

// expected-error @below {{uses the type 'memref<8xf32, 1>', which Piton does not run}}
// expected-note @below {{use index, i1, integers of 8 to 64 bits}}
func.func @memory_space(%x: memref<8xf32, 1>) {
  return
}

// -----

// expected-error @below {{uses the type 'memref<4294967296x4294967296xi8>', which Piton does not run}}
// expected-note @below {{use index, i1, integers of 8 to 64 bits}}
func.func @huge_memref(%x: memref<4294967296x4294967296xi8>) {
  return
}

// -----

func.func @refused_result(%x: f64) {
  // expected-error @below {{uses the type 'f128'}}
  // expected-note @below {{use index, i1, integers of 8 to 64 bits}}
  %y = arith.extf %x : f64 to f128
  return
}

// -----

// expected-error @below {{uses the type 'memref<2xi4>'}}
// expected-note @below {{use index, i1, integers of 8 to 64 bits}}
memref.global @refused_element : memref<2xi4> = uninitialized

// -----

func.func @nested_module() {
  // expected-error @below {{is not one of the ops that Piton runs}}
  // expected-note @below {{docs/language.md lists them}}
  builtin.module {
  }
  return
}

// -----

// expected-error @below {{has no contents: add '= dense<...>' or '= uninitialized'}}
memref.global @external : memref<8xf32>

// -----

// expected-error @below {{has contents that are not written as 'dense<...>'}}
memref.global @sparse : memref<8xf32> = sparse<[[0]], [1.0]>

// -----

// expected-error @below {{is over the limit of 16 MiB}}
memref.global @large : memref<4194305xf32> = uninitialized

// -----

// expected-error @below {{has no body, and Piton calls no outside functions}}
func.func private @no_body()

// -----

// expected-error @below {{has several blocks: use scf ops}}
func.func @two_blocks() {
  return
^next:
  return
}

// -----

func.func @arithmetic_on_a_memref(%m: memref<8xf32>) {
  // expected-error @below {{works only on scalars and vectors here}}
  %i = arith.bitcast %m : memref<8xf32> to memref<8xi32>
  return
}

// -----

func.func @run_time_dimension(%m: memref<?x?xf32>, %d: index) {
  // expected-error @below {{needs a constant dimension}}
  %n = memref.dim %m, %d : memref<?x?xf32>
  return
}

// -----

func.func @masked_transfer(%m: memref<8xf32>, %i: index, %pad: f32, %on: vector<4xi1>) {
  // expected-error @below {{takes no mask or permutation here}}
  %v = vector.transfer_read %m[%i], %pad, %on : memref<8xf32>, vector<4xf32>
  return
}

// -----

func.func @directed_rounding(%x: f32) {
  // expected-error @below {{takes no rounding mode here: use lt.cast}}
  %y = arith.truncf %x upward : f32 to f16
  return
}

// -----

func.func @scaled_conversion(%x: f16) {
  // expected-error @below {{is not supported}}
  %y = arith.scaling_extf %x, %x : f16, f16 to f32
  return
}

// -----

// MLIR's own verifier is the first to refuse a global that is not at the top.
func.func @global_in_a_function() {
  // expected-error @below {{parent must have the SymbolTable trait}}
  memref.global @inner : memref<8xf32> = uninitialized
  return
}

// -----

func.func @broadcast_of_a_vector(%v: vector<1xf32>) {
  // expected-error @below {{takes only a scalar here}}
  %wide = vector.broadcast %v : vector<1xf32> to vector<4xf32>
  return
}

// -----

func.func @extract_of_a_vector(%v: vector<4xf32>) {
  // expected-error @below {{gives only a scalar here}}
  %one = vector.extract %v[1] : vector<1xf32> from vector<4xf32>
  return
}

// -----

func.func @carry_of_indices(%n: index) {
  // expected-error @below {{takes no index here: cast to i64}}
  %sum, %carry = arith.addui_extended %n, %n : index, i1
  return
}
