// Ops, forms and types outside the documented list are refused at their lines.
//
// RUN: piton-opt %s --piton-cpu-pipeline --split-input-file --verify-diagnostics -o /dev/null

func.func @main(%m: memref<8xf32>) {
  // expected-error @below {{is not one of the ops that Piton runs}}
  // expected-note @below {{use lt.slice}}
  %part = memref.expand_shape %m [[0, 1]] output_shape [2, 4] : memref<8xf32> into memref<2x4xf32>
  return
}

// -----

// expected-error @below {{must stand inside a func.func}}
%one = arith.constant 1 : i32

// -----

func.func @main() {
  // expected-error @below {{is not one of the ops}}
  // expected-note @below {{lists them}}
  builtin.module {}
  return
}

// -----

// expected-error @below {{has no body}}
func.func private @puts(i64)

// -----

// expected-error @below {{has several blocks}}
func.func @main() {
  return
^unused:
  return
}

// -----

// expected-error @below {{has no contents}}
memref.global "private" @data : memref<4xf32>

// -----

// expected-error @below {{not written as 'dense<...>'}}
memref.global @data : memref<4xf32> = sparse<[[0]], [1.0]>

// -----

// expected-error @below {{is over the limit}}
memref.global @data : memref<1000000000xf32> = uninitialized

// -----

func.func @main(%m: memref<?xf32>, %i: index) {
  // expected-error @below {{needs a constant dimension}}
  %n = memref.dim %m, %i : memref<?xf32>
  return
}

// -----

func.func @main(%m: memref<4xf32>, %i: index, %x: f32, %mask: vector<4xi1>) {
  // expected-error @below {{takes no mask or permutation}}
  %v = vector.transfer_read %m[%i], %x, %mask : memref<4xf32>, vector<4xf32>
  return
}

// -----

func.func @main(%x: f32) {
  // expected-error @below {{takes no rounding mode}}
  %y = arith.truncf %x downward : f32 to f16
  return
}

// -----

func.func @main(%x: f16, %scale: f16) {
  // expected-error @below {{is not supported}}
  %y = arith.scaling_extf %x, %scale : f16, f16 to f32
  return
}

// -----

func.func @main(%m: memref<4xf32>) {
  // expected-error @below {{works only on scalars and vectors}}
  %bits = arith.bitcast %m : memref<4xf32> to memref<4xi32>
  return
}

// -----

// expected-error @below {{uses the type 'i7'}}
// expected-note @below {{use index, i1}}
func.func @main(%x: i7) { return }

// -----

// expected-error @below {{uses the type 'f80'}}
// expected-note @below {{use index, i1}}
func.func @main(%x: f80) { return }

// -----

// expected-error @below {{uses the type 'tensor<4xui16>'}}
// expected-note @below {{use index, i1}}
func.func @main(%x: tensor<4xui16>) { return }

// -----

// expected-error @below {{uses the type 'vector<2x2xf32>'}}
// expected-note @below {{use index, i1}}
func.func @main(%x: vector<2x2xf32>) { return }

// -----

// expected-error @below {{uses the type 'vector<1025xf32>'}}
// expected-note @below {{use index, i1}}
func.func @main(%x: vector<1025xf32>) { return }

// -----

// expected-error @below {{uses the type 'memref<4xf32, strided<[2]>>'}}
// expected-note @below {{use index, i1}}
func.func @main(%x: memref<4xf32, strided<[2]>>) { return }

// -----

// expected-error @below {{uses the type 'memref<4xf32, 1>'}}
// expected-note @below {{use index, i1}}
func.func @main(%x: memref<4xf32, 1>) { return }

// -----

// expected-error @below {{uses the type 'memref<2000000000000xf32>'}}
// expected-note @below {{use index, i1}}
func.func @main(%x: memref<2000000000000xf32>) { return }
