// Scalars, an output that starts as a copy of its operand, and one that starts as zeros.
//
// DEFINE: %{run} = %both_levels %s --input=2x4xf32=1,2,3,4,5,6,7,8 --input=f32=10 --input=i64=3 \
// DEFINE:   --expect=2x4xf32=10,20,30,4,5,6,7,8 --expect=4x2xf32=10,20,30,0,0,0,0,0 \
// DEFINE:   --expect=2x4xf32=1,2,3,4,5,6,7,8
// RUN: %{run}
// RUN: %{run} --check

!global = memref<8xf32>
!local = !lt.tensor<8xf32, veccalc>
!m = tensor<?x?xf32>

func.func private @scale(%x: !global, %factor: f32, %count: index,
                         %copy: !global {piton.out}, %zeros: !global {piton.out}) {
  %source = lt.alloc : !local
  %first = lt.alloc : !local
  %second = lt.alloc : !local
  lt.data_copy %source, %x count(8) : !local, !global
  lt.data_copy %first, %copy count(8) : !local, !global
  lt.data_copy %second, %zeros count(8) : !local, !global
  lt.muls %first, %source, %factor count(%count) : !local, !local, f32
  lt.muls %second, %source, %factor count(%count) : !local, !local, f32
  lt.data_copy %copy, %first count(8) : !global, !local
  lt.data_copy %zeros, %second count(8) : !global, !local
  return
}

func.func @main(%x: !m, %factor: tensor<f32>, %count: tensor<i64>) -> (!m, tensor<4x2xf32>, !m) {
  %copy, %zeros = nd.launch %x, %factor, %count, %x {kernel = @scale}
      : (!m, tensor<f32>, tensor<i64>, !m) -> (!m, tensor<4x2xf32>)
  return %copy, %zeros, %x : !m, tensor<4x2xf32>, !m
}
