// Tile ops become code on whole registers. Equal tiles of a product share one function.
//
// REQUIRES: x86_64
// DEFINE: %{vectorize} = --piton-vectorize-lanes --canonicalize --cse
// RUN: piton-opt %s --piton-set-target=cpu=haswell %{vectorize} | FileCheck %s \
// RUN:   --implicit-check-not=_tile --implicit-check-not=math.fma --implicit-check-not=func.func
// RUN: piton-opt %s --piton-set-target=cpu=x86-64 %{vectorize} \
// RUN:   | FileCheck %s --check-prefix=NO-FMA --implicit-check-not=math.fma
// RUN: piton-opt %s --piton-vectorize-lanes=scalar | not grep 'vector[<.]'

// CHECK-LABEL: func.func @products(
// CHECK-COUNT-2: call @multiply_3x16_f32(
func.func @products(%a: !piton.buffer, %b: !piton.buffer, %c: !piton.buffer, %n: i64, %p: i1) {
  piton.matmul_tile 3 by 16 of f32 left(%a, %n, %n, %n) panel(%b, %n) sums(%c, %n, %p)
  piton.matmul_tile 3 by 16 of f32 left(%b, %n, %n, %n) panel(%a, %n) sums(%c, %n, %p)
  return
}

// CHECK-LABEL: func.func @transpose(
// CHECK: call @transpose_4x4_i32(
func.func @transpose(%from: !piton.buffer, %to: !piton.buffer, %n: i64) {
  piton.transpose_tile %n by %n of f32 from(%from, %n) to(%to, %n) side 4
  return
}

// Eight lanes take three shifted additions.
// CHECK-LABEL: func.func @scan(
// CHECK-COUNT-3: vector.shuffle {{.*}} : vector<8xf32>
// CHECK-NOT: vector.shuffle
// CHECK: piton.store {{.*}} : vector<8xf32>
func.func @scan(%from: !piton.buffer, %to: !piton.buffer, %n: i64) {
  piton.scan_row %n of f32 from %from to %to
  return
}

// CHECK-LABEL: func.func @interleave(
// CHECK: vector.shuffle {{.*}} [0, 8, 1, 9, 2, 10, 3, 11]
// CHECK: vector.shuffle {{.*}} [4, 12, 5, 13, 6, 14, 7, 15]
func.func @interleave(%a: !piton.buffer, %b: !piton.buffer, %to: !piton.buffer, %n: i64) {
  piton.interleave %n of f32 from(%a, %b) to %to
  return
}

// The sums stay in six registers, and are stored once.
// CHECK-LABEL: func.func private @multiply_3x16_f32(
// CHECK: %{{.*}}:6 = scf.for
// CHECK-NOT: piton.store
// CHECK-COUNT-6: math.fma {{.*}} : vector<8xf32>
// CHECK-NEXT: scf.yield
// CHECK-COUNT-6: piton.store
// NO-FMA: %{{.*}}:12 = scf.for
// NO-FMA-COUNT-12: arith.mulf {{.*}} : vector<4xf32>

// CHECK-LABEL: func.func private @transpose_4x4_i32(
// CHECK-COUNT-4: piton.load {{.*}} -> vector<4xi32>
// CHECK-COUNT-8: vector.shuffle
// CHECK-COUNT-4: piton.store {{.*}} : vector<4xi32>
