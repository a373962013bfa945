// The tanh form of GELU, rewritten as x * sigmoid(2 * sqrt(2 / pi) * (x + 0.044715 * x^3)).
!data = memref<65536xf32>
!tile = memref<2048xf32>
!in = !lt.tensor<2048xf32, vecin>
!out = !lt.tensor<2048xf32, vecout>

func.func @gelu(%input: !data, %output: !data {piton.out}) {
  %first = arith.constant 0 : index
  %step = arith.constant 2048 : index
  %end = arith.constant 65536 : index
  %weight = arith.constant 0.044715 : f32
  %gain = arith.constant -1.5957691 : f32
  %unit = arith.constant 1.0 : f32
  %x = lt.alloc : !in
  %y = lt.alloc : !out
  scf.for %start = %first to %end step %step {
    %source = lt.slice %input offset(%start) : !data -> !tile
    lt.data_copy %x, %source count(2048) : !in, !tile
    lt.mul %y, %x, %x count(2048) : !out, !in, !in
    lt.mul %y, %y, %x count(2048) : !out, !out, !in
    lt.muls %y, %y, %weight count(2048) : !out, !out, f32
    lt.add %y, %y, %x count(2048) : !out, !out, !in
    lt.muls %y, %y, %gain count(2048) : !out, !out, f32
    lt.exp %y, %y count(2048) : !out, !out
    lt.adds %y, %y, %unit count(2048) : !out, !out, f32
    lt.div %y, %x, %y count(2048) : !out, !in, !out
    %target = lt.slice %output offset(%start) : !data -> !tile
    lt.data_copy %target, %y count(2048) : !tile, !out
  }
  return
}
