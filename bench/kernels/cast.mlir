// f32 to f16. Finite values stop at 65504, which the CPU's own conversion does not do.
!in = !lt.tensor<2048xf32, vecin>
!out = !lt.tensor<2048xf16, vecout>

func.func @cast(%input: memref<65536xf32>, %output: memref<65536xf16> {piton.out}) {
  %first = arith.constant 0 : index
  %step = arith.constant 2048 : index
  %end = arith.constant 65536 : index
  %x = lt.alloc : !in
  %y = lt.alloc : !out
  scf.for %start = %first to %end step %step {
    %source = lt.slice %input offset(%start) : memref<65536xf32> -> memref<2048xf32>
    lt.data_copy %x, %source count(2048) : !in, memref<2048xf32>
    lt.cast %y, %x round(rint) count(2048) : !out, !in
    %target = lt.slice %output offset(%start) : memref<65536xf16> -> memref<2048xf16>
    lt.data_copy %target, %y count(2048) : memref<2048xf16>, !out
  }
  return
}
