// Softmax of 64 rows of 1024, four rows to a tile.
!data = memref<65536xf32>
!tile = memref<4096xf32>
!in = !lt.tensor<4096xf32, vecin>
!out = !lt.tensor<4096xf32, vecout>

func.func @softmax(%input: !data, %output: !data {piton.out}) {
  %first = arith.constant 0 : index
  %step = arith.constant 4096 : index
  %end = arith.constant 65536 : index
  %x = lt.alloc : !in
  %y = lt.alloc : !out
  scf.for %start = %first to %end step %step {
    %source = lt.slice %input offset(%start) : !data -> !tile
    lt.data_copy %x, %source count(4096) : !in, !tile
    lt.softmax %y, %x shape(4, 1024) : !out, !in
    %target = lt.slice %output offset(%start) : !data -> !tile
    lt.data_copy %target, %y count(4096) : !tile, !out
  }
  return
}
