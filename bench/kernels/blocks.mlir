// Each block takes the sine of its own 8192 elements, 64 times over: much arithmetic, little data.
!data = memref<?xf32>
!share = memref<8192xf32>
!calc = !lt.tensor<8192xf32, veccalc>

func.func @blocks(%input: !data, %output: !data {piton.out}) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %times = arith.constant 64 : index
  %length = arith.constant 8192 : index
  %block = lt.get_block_idx : index
  %start = arith.muli %block, %length : index
  %source = lt.slice %input offset(%start) : !data -> !share
  %target = lt.slice %output offset(%start) : !data -> !share
  %x = lt.alloc : !calc
  lt.data_copy %x, %source count(8192) : !calc, !share
  scf.for %time = %zero to %times step %one {
    lt.sin %x, %x count(8192) : !calc, !calc
  }
  lt.data_copy %target, %x count(8192) : !share, !calc
  return
}
