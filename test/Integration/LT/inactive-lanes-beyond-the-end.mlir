// A repeat has 64 lanes, but only three are active. The rest run past the destination into its
// neighbour, and past the source, whose data ends at an unmapped page.
//
// DEFINE: %{run} = %S/Inputs/on-each-cpu %s --guard-pages --input=8xf32=1,2,3,4,5,6,7,8
// RUN: %{run} --input=index=3 --input=16xf32=9 --expect=16xf32=2,4,6,9,9,9,9,9,9,9,9,9,9,9,9,9

!block = !lt.tensor<8xf32, veccalc>
!pair = !lt.tensor<16xf32, veccalc>
!three = !lt.tensor<3xf32, veccalc>

func.func @main(%x: memref<8xf32>, %lanes: index, %y: memref<16xf32> {piton.out}) {
  %src = lt.alloc : !block
  %both = lt.alloc : !pair
  lt.data_copy %src, %x count(8) : !block, memref<8xf32>
  lt.data_copy %both, %y count(16) : !pair, memref<16xf32>
  %dst = lt.slice %both offset(0) : !pair -> !three
  lt.add %dst, %src, %src mask(%lanes) repeat(1) : !three, !block, !block
  lt.data_copy %y, %both count(16) : memref<16xf32>, !pair
  return
}
