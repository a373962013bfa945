// RUN: %export
// RUN: %run_exported --input=12xf32=0 --input=i1=1 --input=ui64=12 | FileCheck %s --check-prefix=PART
// RUN: %run_exported --input=12xf32=0 --input=i1=0 --input=ui64=12 | FileCheck %s --check-prefix=WHOLE
// A view keeps its length through control flow.
!d = !lt.tensor<?xf32, veccalc>
!g = memref<?xf32>

// PART: 6 halves, 7 floats
// WHOLE: 40 halves, 12 floats
func.func @lengths(%x: !g, %c: i1) {
  %whole = lt.alloc size(20) : !d
  %part = lt.slice %whole offset(8) size(3) : !d -> !d
  %local = arith.select %c, %part, %whole : !d
  %halves = lt.reinterpret_cast %local : !d -> !lt.tensor<?xf16, veccalc>
  %global = scf.if %c -> !g {
    %rest = lt.slice %x offset(5) : !g -> !g
    scf.yield %rest : !g
  } else {
    scf.yield %x : !g
  }
  %m = lt.get_size %halves : !lt.tensor<?xf16, veccalc> -> index
  %n = lt.get_size %global : !g -> index
  lt.printf "%d halves, %d floats\n", %m, %n : index, index
  return
}
