// Fusion makes the op read and write the arguments themselves, and each ends at an unmapped page:
// a tail that loads or stores a whole vector would crash.
//
// DEFINE: %{run} = %S/Inputs/on-each-cpu %s --guard-pages
// RUN: %{run} --entry=literal --input=7xf32=1,2,3,4,5,6,7 --expect=7xf32=2,6,12,20,30,42,56
// RUN: %{run} --entry=run_time --input=7xf16=1,2,3,4,5,6,7 --input=7xf16=0 \
// RUN:   --expect=7xf16=2,6,12,20,30,42,56

!floats = !lt.tensor<8xf32, veccalc>
!halves = !lt.tensor<16xf16, veccalc>

func.func @literal(%x: memref<7xf32>, %y: memref<7xf32> {piton.out}) {
  %a = lt.alloc : !floats
  %b = lt.alloc : !floats
  lt.data_copy_pad %a, %x blocks(1, 28, 0, 0) : !floats, memref<7xf32>
  lt.mul %b, %a, %a count(7) : !floats, !floats, !floats
  lt.add %b, %b, %a count(7) : !floats, !floats, !floats
  lt.data_copy_pad %y, %b blocks(1, 28, 0, 0) : memref<7xf32>, !floats
  return
}

func.func @run_time(%x: memref<?xf16>, %y: memref<?xf16> {piton.out}) {
  %n = lt.get_size %x : memref<?xf16> -> index
  %bytes = arith.addi %n, %n : index
  %a = lt.alloc : !halves
  %b = lt.alloc : !halves
  lt.data_copy_pad %a, %x blocks(1, %bytes, 0, 0) : !halves, memref<?xf16>
  lt.mul %b, %a, %a count(%n) : !halves, !halves, !halves
  lt.add %b, %b, %a count(%n) : !halves, !halves, !halves
  lt.data_copy_pad %y, %b blocks(1, %bytes, 0, 0) : memref<?xf16>, !halves
  return
}
