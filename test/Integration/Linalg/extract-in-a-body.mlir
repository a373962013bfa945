// A body may compute where it reads, from its loops or from other elements.
//
// RUN: %both_levels %s --input=4xf32=1,2,4,8 --input=4xi32=2,0,3,3 --expect=4xf32=3,0,6,6

#line = affine_map<(i) -> (i)>
#vector = {indexing_maps = [#line, #line], iterator_types = ["parallel"]}
!v = tensor<4xf32>

func.func @main(%x: !v, %places: tensor<4xi32>) -> !v {
  %two = arith.constant 2 : index
  %empty = tensor.empty() : !v
  %y = linalg.generic #vector ins(%places : tensor<4xi32>) outs(%empty : !v) {
  ^bb0(%place: i32, %old: f32):
    %i = linalg.index 0 : index
    %half = arith.divui %i, %two : index
    %at = arith.index_cast %place : i32 to index
    %a = tensor.extract %x[%at] : !v
    %b = tensor.extract %x[%half] : !v
    %r = arith.subf %a, %b : f32
    linalg.yield %r : f32
  } -> !v
  return %y : !v
}
