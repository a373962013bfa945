// Block b sends b + 1 to the same addresses 1000 times; a lost update would lower a sum.
// The sums are 1000 * (1 + ... + 16) = 136000, which is exact in f32, and 64 modulo 256.
//
// DEFINE: %{run} = piton-run %s --blocks=16 --input=8xf32=0 --input=32xi8=0 --input=16xf16=5 \
// DEFINE:   --input=16xf16=5 --expect=8xf32=136000 --expect=32xi8=64 --expect=16xf16=16 \
// DEFINE:   --expect=16xf16=1
// RUN: %{run} --threads=1
// RUN: %{run} --threads=4
// RUN: %{run} --threads=4 -O0

!floats = !lt.tensor<8xf32, vecout>
!bytes = !lt.tensor<32xi8, vecout>
!halves = !lt.tensor<16xf16, vecout>

func.func @main(%sum: memref<8xf32> {piton.out}, %wrapped: memref<32xi8> {piton.out},
                %max: memref<16xf16> {piton.out}, %min: memref<16xf16> {piton.out}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rounds = arith.constant 1000 : index
  %block = lt.get_block_idx : index
  %next = arith.addi %block, %c1 : index
  %number = arith.index_cast %next : index to i32
  %half = arith.sitofp %number : i32 to f16
  %h = lt.alloc : !halves
  %f = lt.alloc : !floats
  %b = lt.alloc : !bytes
  lt.duplicate %h, %half count(16) : !halves, f16
  lt.cast %f, %h round(none) count(8) : !floats, !halves
  %many = lt.alloc : !lt.tensor<32xf16, veccalc>
  lt.duplicate %many, %half count(32) : !lt.tensor<32xf16, veccalc>, f16
  lt.cast %b, %many round(none) count(32) : !bytes, !lt.tensor<32xf16, veccalc>
  scf.for %i = %c0 to %rounds step %c1 {
    lt.set_atomic_add
    lt.data_copy %sum, %f count(8) : memref<8xf32>, !floats
    lt.data_copy %wrapped, %b count(32) : memref<32xi8>, !bytes
    lt.set_atomic_max
    lt.data_copy %max, %h count(16) : memref<16xf16>, !halves
    lt.set_atomic_min
    lt.data_copy %min, %h count(16) : memref<16xf16>, !halves
  }
  lt.set_atomic_none
  return
}
