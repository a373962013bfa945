// What only looks like a known form runs one element at a time, in the order of its loops.
//
// DEFINE: %{run} = %both_levels %s --guard-pages --input=4xf32=1,2,3,4 --entry
// RUN: %{run}=keeps_the_last --input=f32=1 --expect=f32=-4
// RUN: %{run}=doubles_the_sum --input=f32=1 --expect=f32=16
// RUN: %{run}=term_needs_the_sum --input=f32=1 --expect=f32=120
// RUN: %{run}=works_on_after_the_sum --input=f32=1 --expect=f32=-1
// RUN: %{run}=writes_a_part --input=6xf32=9 --expect=6xf32=9,1,2,3,4,9 --expect=6xf32=9
// RUN: %{run}=last_write_stays --input=3xf32=9 --expect=3xf32=3,4,9

#line = affine_map<(i) -> (i)>
#total = {indexing_maps = [#line, affine_map<(i) -> ()>], iterator_types = ["reduction"]}
!v = tensor<4xf32>
!one = tensor<f32>

func.func @keeps_the_last(%x: !v, %start: !one) -> !one {
  %y = linalg.generic #total ins(%x : !v) outs(%start : !one) {
  ^bb0(%a: f32, %acc: f32):
    %r = arith.negf %a : f32
    linalg.yield %r : f32
  } -> !one
  return %y : !one
}

func.func @doubles_the_sum(%x: !v, %start: !one) -> !one {
  %y = linalg.generic #total ins(%x : !v) outs(%start : !one) {
  ^bb0(%a: f32, %acc: f32):
    %r = arith.addf %acc, %acc : f32
    linalg.yield %r : f32
  } -> !one
  return %y : !one
}

func.func @term_needs_the_sum(%x: !v, %start: !one) -> !one {
  %y = linalg.generic #total ins(%x : !v) outs(%start : !one) {
  ^bb0(%a: f32, %acc: f32):
    %term = arith.mulf %acc, %a : f32
    %r = arith.addf %acc, %term : f32
    linalg.yield %r : f32
  } -> !one
  return %y : !one
}

func.func @works_on_after_the_sum(%x: !v, %start: !one) -> !one {
  %y = linalg.generic #total ins(%x : !v) outs(%start : !one) {
  ^bb0(%a: f32, %acc: f32):
    %sum = arith.addf %acc, %a : f32
    %r = arith.negf %sum : f32
    linalg.yield %r : f32
  } -> !one
  return %y : !one
}

#shifted = {indexing_maps = [#line, affine_map<(i) -> (i + 1)>], iterator_types = ["parallel"]}
func.func @writes_a_part(%x: !v, %old: tensor<6xf32>) -> (tensor<6xf32>, tensor<6xf32>) {
  %y = linalg.generic #shifted ins(%x : !v) outs(%old : tensor<6xf32>) {
  ^bb0(%a: f32, %acc: f32):
    linalg.yield %a : f32
  } -> tensor<6xf32>
  return %y, %old : tensor<6xf32>, tensor<6xf32>
}

#folded = {indexing_maps = [#line, affine_map<(i) -> (i mod 2)>], iterator_types = ["parallel"]}
func.func @last_write_stays(%x: !v, %old: tensor<3xf32>) -> tensor<3xf32> {
  %y = linalg.generic #folded ins(%x : !v) outs(%old : tensor<3xf32>) {
  ^bb0(%a: f32, %acc: f32):
    linalg.yield %a : f32
  } -> tensor<3xf32>
  return %y : tensor<3xf32>
}
