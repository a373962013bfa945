// An op may read its outs, and never changes them for their other readers.
//
// DEFINE: %{run} = %both_levels %s --input=3xf32=1,2,3 --input=3xf32=10,20,30 --entry
// RUN: %{run}=read_in_a_map --expect=3xf32=9,18,27 --expect=3xf32=10,20,30
// RUN: %{run}=shared_start --expect=f32=145 --expect=f32=19
// RUN: %{run}=carried_by_a_loop --expect=3xf32=13,26,39 --expect=3xf32=10,20,30

#line = affine_map<(i) -> (i)>
#vector = {indexing_maps = [#line, #line], iterator_types = ["parallel"]}
!v = tensor<3xf32>
!one = tensor<f32>

func.func @read_in_a_map(%x: !v, %old: !v) -> (!v, !v) {
  %y = linalg.generic #vector ins(%x : !v) outs(%old : !v) {
  ^bb0(%a: f32, %acc: f32):
    %r = arith.subf %acc, %a : f32
    linalg.yield %r : f32
  } -> !v
  return %y, %old : !v, !v
}

func.func @shared_start(%x: !v, %z: !v) -> (!one, !one) {
  %five = arith.constant 5.0 : f32
  %empty = tensor.empty() : !one
  %start = linalg.fill ins(%five : f32) outs(%empty : !one) -> !one
  %first = linalg.dot ins(%x, %z : !v, !v) outs(%start : !one) -> !one
  %second = linalg.dot ins(%x, %x : !v, !v) outs(%start : !one) -> !one
  return %first, %second : !one, !one
}

func.func @carried_by_a_loop(%x: !v, %old: !v) -> (!v, !v) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %y = scf.for %i = %c0 to %c3 step %c1 iter_args(%sum = %old) -> !v {
    %next = linalg.add ins(%sum, %x : !v, !v) outs(%sum : !v) -> !v
    scf.yield %next : !v
  }
  return %y, %old : !v, !v
}
