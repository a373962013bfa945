// RUN: piton-opt %s --piton-set-target=cpu=haswell --piton-prepare-linalg --piton-form-products \
// RUN:   | FileCheck %s --check-prefixes=CHECK,AVX2
// RUN: piton-opt %s --piton-set-target=cpu=znver5 --piton-prepare-linalg --piton-form-products \
// RUN:   | FileCheck %s --check-prefixes=CHECK,ZEN5
//
// Each kind reaches its instruction.
// RUN: piton-compile %s --cpu=haswell --emit=asm -o - | FileCheck %s --check-prefix=AVX2-CODE
// RUN: piton-compile %s --cpu=znver5 --emit=asm -o - | FileCheck %s --check-prefix=ZEN5-CODE
// RUN: piton-compile %s --cpu=alderlake --emit=asm -o - | FileCheck %s --check-prefix=VNNI-CODE
// AVX2-CODE: vpmaddwd {{.*}}%ymm
// ZEN5-CODE-DAG: vpdpbusd {{.*}}%zmm
// ZEN5-CODE-DAG: vdpbf16ps {{.*}}%zmm
// VNNI-CODE: vpdpbusd {{.*}}%ymm

// The left bytes are moved up by 128, which the sums of the right columns make up for.
// CHECK-LABEL: func.func @bytes
// AVX2: tensor<8x8xi32>, tensor<8x32xi32>)
// AVX2: piton.dot i16x2
// ZEN5: tensor<8x4xi32>, tensor<4x32xi32>)
// ZEN5: piton.dot u8x4_i8x4
// ZEN5: outs({{.*}} : tensor<32xi32>)
func.func @bytes(%a: tensor<8x16xi8>, %b: tensor<16x32xi8>) -> tensor<8x32xi32> {
  %zero = arith.constant 0 : i32
  %empty = tensor.empty() : tensor<8x32xi32>
  %zeros = linalg.fill ins(%zero : i32) outs(%empty : tensor<8x32xi32>) -> tensor<8x32xi32>
  %y = linalg.matmul ins(%a, %b : tensor<8x16xi8>, tensor<16x32xi8>) outs(%zeros : tensor<8x32xi32>) -> tensor<8x32xi32>
  return %y : tensor<8x32xi32>
}

// CHECK-LABEL: func.func @odd_depth
// CHECK-NOT: piton.dot
func.func @odd_depth(%a: tensor<8x15xi8>, %b: tensor<15x32xi8>) -> tensor<8x32xi32> {
  %zero = arith.constant 0 : i32
  %empty = tensor.empty() : tensor<8x32xi32>
  %zeros = linalg.fill ins(%zero : i32) outs(%empty : tensor<8x32xi32>) -> tensor<8x32xi32>
  %y = linalg.matmul ins(%a, %b : tensor<8x15xi8>, tensor<15x32xi8>) outs(%zeros : tensor<8x32xi32>) -> tensor<8x32xi32>
  return %y : tensor<8x32xi32>
}

// CHECK-LABEL: func.func @wide_integers
// CHECK-NOT: piton.dot
func.func @wide_integers(%a: tensor<8x16xi32>, %b: tensor<16x32xi32>) -> tensor<8x32xi32> {
  %zero = arith.constant 0 : i32
  %empty = tensor.empty() : tensor<8x32xi32>
  %zeros = linalg.fill ins(%zero : i32) outs(%empty : tensor<8x32xi32>) -> tensor<8x32xi32>
  %y = linalg.matmul ins(%a, %b : tensor<8x16xi32>, tensor<16x32xi32>) outs(%zeros : tensor<8x32xi32>) -> tensor<8x32xi32>
  return %y : tensor<8x32xi32>
}

// Tiny numbers take the other branch.
// CHECK-LABEL: func.func @bf16
// AVX2-NOT: piton.dot
// ZEN5: scf.if
// ZEN5: arith.mulf
// ZEN5: } else {
// ZEN5: piton.dot bf16x2
func.func @bf16(%a: tensor<8x16xbf16>, %b: tensor<16x32xbf16>) -> tensor<8x32xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<8x32xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<8x32xf32>) -> tensor<8x32xf32>
  %y = linalg.matmul ins(%a, %b : tensor<8x16xbf16>, tensor<16x32xbf16>) outs(%zeros : tensor<8x32xf32>) -> tensor<8x32xf32>
  return %y : tensor<8x32xf32>
}

// No precision is lowered.
// CHECK-LABEL: func.func @f32
// CHECK-NOT: piton.dot
func.func @f32(%a: tensor<8x16xf32>, %b: tensor<16x32xf32>) -> tensor<8x32xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<8x32xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<8x32xf32>) -> tensor<8x32xf32>
  %y = linalg.matmul ins(%a, %b : tensor<8x16xf32>, tensor<16x32xf32>) outs(%zeros : tensor<8x32xf32>) -> tensor<8x32xf32>
  return %y : tensor<8x32xf32>
}

// A quotient of bytes may be negative, so the left bytes are moved up as any others are.
// CHECK-LABEL: func.func @halved_bytes
// ZEN5: piton.dot u8x4_i8x4
// ZEN5: arith.constant -128 : i32
func.func @halved_bytes(%a: tensor<8x16xi8>, %b: tensor<16x32xi8>) -> tensor<8x32xi32> {
  %twos = arith.constant dense<2> : tensor<8x16xi8>
  %halves = arith.ceildivsi %a, %twos : tensor<8x16xi8>
  %zeros = arith.constant dense<0> : tensor<8x32xi32>
  %y = linalg.matmul ins(%halves, %b : tensor<8x16xi8>, tensor<16x32xi8>) outs(%zeros : tensor<8x32xi32>) -> tensor<8x32xi32>
  return %y : tensor<8x32xi32>
}
