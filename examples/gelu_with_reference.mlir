// A GELU kernel, tested against the same formula in nd ops. The test needs no data files.
//
// RUN: piton-run %s --input=1024xf32=random --reference=gelu --atol=1e-6 --blocks=4 --check
//
// The reference is right too:
// RUN: %python -m example_answers gelu %t
// RUN: piton-run %s --entry=gelu --input=%t/x.npy --expect=%t/y.npy --atol=1e-6
//
// Three blocks leave the last tile out, and the reference shows it:
// RUN: not piton-run %s --input=1024xf32=random --reference=gelu --atol=1e-6 --blocks=3 2>&1 \
// RUN:   | FileCheck %s
// CHECK: output 0 differs in 256 of 1024 elements
// CHECK-NEXT: [768] is 0, expected

!global = memref<1024xf32>
!part = memref<256xf32>
!tile = !lt.tensor<256xf32, veccalc>

// Each block computes x * sigmoid(1.702 * x) on one tile, as x / (1 + exp(-1.702 * x)).
func.func @kernel(%x: !global, %y: !global {piton.out}) {
  %length = arith.constant 256 : index
  %scale = arith.constant -1.702 : f32
  %one = arith.constant 1.0 : f32
  %block = lt.get_block_idx : index
  %start = arith.muli %block, %length : index
  %from = lt.slice %x offset(%start) : !global -> !part
  %to = lt.slice %y offset(%start) : !global -> !part
  %in = lt.alloc : !tile
  %t = lt.alloc : !tile
  lt.data_copy %in, %from count(256) : !tile, !part
  lt.muls %t, %in, %scale count(256) : !tile, !tile, f32
  lt.exp %t, %t count(256) : !tile, !tile
  lt.adds %t, %t, %one count(256) : !tile, !tile, f32
  lt.div %t, %in, %t count(256) : !tile, !tile, !tile
  lt.data_copy %to, %t count(256) : !part, !tile
  return
}

!vector = tensor<?xf32>

// It takes the kernel's inputs, and returns what the kernel writes to its outputs.
func.func @gelu(%x: !vector) -> !vector {
  %scale = arith.constant dense<1.702> : tensor<f32>
  %scaled = nd.multiply %x, %scale : (!vector, tensor<f32>) -> !vector
  %gate = nd.sigmoid %scaled : (!vector) -> !vector
  %y = nd.multiply %x, %gate : (!vector, !vector) -> !vector
  return %y : !vector
}
