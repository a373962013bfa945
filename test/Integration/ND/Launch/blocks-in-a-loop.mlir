// Each of three launches turns a ring of five blocks by one place.
//
// DEFINE: %{run} = %both_levels %s --input=5xi64=0,1,2,3,4 --expect=5xi64=3,4,0,1,2
// RUN: %{run} --threads=1
// RUN: %{run} --threads=3
// RUN: %{run} --check

!v = tensor<?xi64>
!ring = memref<?xi64>

func.func private @turn(%ring: !ring {piton.out}) {
  %c1 = arith.constant 1 : index
  %me = lt.get_block_idx : index
  %blocks = lt.get_block_num : index
  %after = arith.addi %me, %c1 : index
  %neighbour = arith.remui %after, %blocks : index
  %mine = lt.slice %ring offset(%me) : !ring -> memref<1xi64>
  %theirs = lt.slice %ring offset(%neighbour) : !ring -> memref<1xi64>
  %held = lt.alloc : !lt.tensor<4xi64, veccalc>
  lt.data_copy_pad %held, %theirs blocks(1, 8, 0, 0) : !lt.tensor<4xi64, veccalc>, memref<1xi64>
  lt.sync_all
  lt.data_copy_pad %mine, %held blocks(1, 8, 0, 0) : memref<1xi64>, !lt.tensor<4xi64, veccalc>
  return
}

func.func @main(%start: !v) -> !v {
  %true = arith.constant dense<true> : tensor<i1>
  %last = nd.while_loop %start ({
  ^bb0(%ring: !v):
    nd.yield %true : tensor<i1>
  }, {
  ^bb0(%ring: !v):
    %turned = nd.launch %ring {kernel = @turn, blocks = 5} : (!v) -> !v
    nd.yield %turned : !v
  }) {maximum_iterations = 3} : (!v) -> !v
  return %last : !v
}
