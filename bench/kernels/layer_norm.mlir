// Layer norm of 64 rows of 1024: (x - mean) / sqrt(variance + 1e-5) * gamma + beta.
!data = memref<65536xf32>
!row = memref<1024xf32>
!in = !lt.tensor<1024xf32, vecin>
!out = !lt.tensor<1024xf32, vecout>
!calc = !lt.tensor<1024xf32, veccalc>
!cell = !lt.tensor<8xf32, veccalc>

func.func @layer_norm(%input: !data, %gammas: !row, %betas: !row, %output: !data {piton.out}) {
  %first = arith.constant 0 : index
  %step = arith.constant 1024 : index
  %end = arith.constant 65536 : index
  %length = arith.constant 1024.0 : f32
  %epsilon = arith.constant 1.0e-5 : f32
  %x = lt.alloc : !in
  %gamma = lt.alloc : !in
  %beta = lt.alloc : !in
  %y = lt.alloc : !out
  %squares = lt.alloc : !calc
  %work = lt.alloc : !calc
  %cell = lt.alloc : !cell
  lt.data_copy %gamma, %gammas count(1024) : !in, !row
  lt.data_copy %beta, %betas count(1024) : !in, !row
  scf.for %start = %first to %end step %step {
    %source = lt.slice %input offset(%start) : !data -> !row
    lt.data_copy %x, %source count(1024) : !in, !row

    lt.reduce_sum %cell, %x, %work count(1024) : !cell, !in, !calc
    %sum = lt.get_value %cell at(0) : !cell -> f32
    %mean = arith.divf %sum, %length : f32
    %shift = arith.negf %mean : f32
    lt.adds %y, %x, %shift count(1024) : !out, !in, f32

    lt.mul %squares, %y, %y count(1024) : !calc, !out, !out
    lt.reduce_sum %cell, %squares, %work count(1024) : !cell, !calc, !calc
    %sum_of_squares = lt.get_value %cell at(0) : !cell -> f32
    %variance = arith.divf %sum_of_squares, %length : f32
    %padded = arith.addf %variance, %epsilon : f32
    lt.set_value %cell, %padded at(0) : !cell, f32
    lt.rsqrt %cell, %cell count(1) : !cell, !cell
    %scale = lt.get_value %cell at(0) : !cell -> f32

    lt.muls %y, %y, %scale count(1024) : !out, !out, f32
    lt.mul %y, %y, %gamma count(1024) : !out, !out, !in
    lt.add %y, %y, %beta count(1024) : !out, !out, !in
    %target = lt.slice %output offset(%start) : !data -> !row
    lt.data_copy %target, %y count(1024) : !row, !out
  }
  return
}
