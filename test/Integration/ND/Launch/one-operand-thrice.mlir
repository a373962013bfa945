// Arguments never overlap, even when one dying temporary is passed for all of them.
//
// RUN: %both_levels %s --input=2xi32=1,2 --expect=2xi32=9,-2 --expect=2xi32=-1,-1

!global = memref<2xi32>
!v = tensor<2xi32>

func.func private @write_then_read(%x: !global, %y: !global {piton.out}, %z: !global {piton.out}) {
  %nine = arith.constant 9 : i32
  lt.set_value %y, %nine at(0) : !global, i32
  %first = lt.get_value %x at(0) : !global -> i32
  lt.set_value %z, %first at(1) : !global, i32
  return
}

func.func @main(%input: !v) -> (!v, !v) {
  %x = nd.negative %input : (!v) -> !v
  %y, %z = nd.launch %x, %x, %x {kernel = @write_then_read} : (!v, !v, !v) -> (!v, !v)
  return %y, %z : !v, !v
}
