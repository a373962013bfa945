// REQUIRES: x86_64
// RUN: piton-opt %s --piton-set-target=cpu=haswell --piton-expand-math \
// RUN:   | FileCheck %s --check-prefixes=CHECK,AVX2
// RUN: piton-opt %s --piton-set-target=cpu=x86-64 --piton-expand-math \
// RUN:   | FileCheck %s --check-prefixes=CHECK,SSE2 --implicit-check-not=math.fma

!v = vector<8xf32>

// CHECK-LABEL: func @functions_become_vector_arithmetic
// CHECK-NOT: {{math.exp|math.log|math.rsqrt|math.tanh|math.erf|call |vector.extract}}
// CHECK: return
func.func @functions_become_vector_arithmetic(%x: !v) -> !v {
  %0 = math.exp %x : !v
  %1 = math.log %0 : !v
  %2 = math.rsqrt %1 : !v
  %3 = math.tanh %2 : !v
  %4 = math.erf %3 : !v
  return %4 : !v
}

// CHECK-LABEL: func @f16_rounds_after_each_op
// AVX2: %[[PRODUCT:.*]] = arith.mulf {{.*}} : f32
// AVX2: %[[ROUNDED:.*]] = arith.truncf %[[PRODUCT]] : f32 to f16
// AVX2: %[[WIDE:.*]] = arith.extf %[[ROUNDED]] : f16 to f32
// AVX2: %[[SUM:.*]] = arith.addf %[[WIDE]], {{.*}} : f32
// AVX2: arith.truncf %[[SUM]] : f32 to f16
// SSE2-NOT: arith.{{extf|truncf}}
// CHECK: return
func.func @f16_rounds_after_each_op(%x: f16) -> f16 {
  %product = arith.mulf %x, %x : f16
  %sum = arith.addf %product, %x : f16
  return %sum : f16
}

// CHECK-LABEL: func @bf16_converts_through_its_bits
// CHECK-NOT: arith.{{extf|truncf}}
// CHECK: return
func.func @bf16_converts_through_its_bits(%x: !v) -> !v {
  %narrow = arith.truncf %x : !v to vector<8xbf16>
  %wide = arith.extf %narrow : vector<8xbf16> to !v
  return %wide : !v
}

// CHECK-LABEL: func @sign_of_f16_is_only_a_bit
// CHECK-NOT: f32
// CHECK: arith.andi {{.*}} : i16
func.func @sign_of_f16_is_only_a_bit(%x: f16) -> f16 {
  %size = math.absf %x : f16
  return %size : f16
}

// CHECK-LABEL: func @rounding_stays_where_it_is_an_instruction
// AVX2: math.floor
// SSE2-NOT: math.floor
// CHECK: return
func.func @rounding_stays_where_it_is_an_instruction(%x: !v) -> !v {
  %whole = math.floor %x : !v
  return %whole : !v
}

// CHECK-LABEL: func @lanes_wait_for_the_vectorizer
// CHECK: math.exp
func.func @lanes_wait_for_the_vectorizer(%b: !piton.buffer, %n: i64) {
  piton.lanes %n {
    %x = piton.read %b[%n] : f32
    %y = math.exp %x : f32
    piton.write %y, %b[%n] : f32
  }
  return
}

// CHECK-LABEL: func @neighbours_take_turns
// CHECK: %[[X:.*]] = arith.addf %arg0, %arg0
// CHECK-NEXT: %[[Y:.*]] = arith.addf %arg1, %arg1
// CHECK-NEXT: math.absf %[[X]]
// CHECK-NEXT: math.absf %[[Y]]
func.func @neighbours_take_turns(%x: !v, %y: !v) -> (!v, !v) {
  %0 = math.tanh %x : !v
  %1 = math.tanh %y : !v
  return %0, %1 : !v, !v
}

// CHECK-LABEL: func @a_neighbour_waits_for_its_operand
// CHECK: math.sqrt %arg0
// CHECK: %[[FIRST:.*]] = arith.divf
// CHECK: math.sqrt %[[FIRST]]
func.func @a_neighbour_waits_for_its_operand(%x: !v) -> !v {
  %0 = math.rsqrt %x : !v
  %1 = math.rsqrt %0 : !v
  return %1 : !v
}

// CHECK-LABEL: func @at_most_four_take_turns
// CHECK-COUNT-4: math.sqrt
// CHECK-COUNT-4: arith.divf
// CHECK: math.sqrt
func.func @at_most_four_take_turns(%x: !v) -> (!v, !v, !v, !v, !v) {
  %0 = math.rsqrt %x : !v
  %1 = math.rsqrt %x : !v
  %2 = math.rsqrt %x : !v
  %3 = math.rsqrt %x : !v
  %4 = math.rsqrt %x : !v
  return %0, %1, %2, %3, %4 : !v, !v, !v, !v, !v
}
