// An index may be any linear function of the loops.
//
// DEFINE: %{run} = %both_levels %s --input=6xf32=1,2,4,8,16,32 --entry
// RUN: %{run}=sum_of_two_loops --expect=2x3xf32=1,2,4,2,4,8
// RUN: %{run}=stride_and_offset --expect=3xf32=2,8,32
// RUN: %{run}=backwards --expect=3xf32=32,16,8
// RUN: %{run}=diagonal --expect=2xf32=2,32
// RUN: %{run}=transposed_result --expect=3x2xf32=1,8,2,16,4,32

#two = affine_map<(i, j) -> (i, j)>
#one = affine_map<(i) -> (i)>
!v = tensor<6xf32>
!m = tensor<2x3xf32>

func.func @sum_of_two_loops(%x: !v) -> !m {
  %empty = tensor.empty() : !m
  %y = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i + j)>, #two],
                       iterator_types = ["parallel", "parallel"]}
      ins(%x : !v) outs(%empty : !m) {
  ^bb0(%a: f32, %old: f32):
    linalg.yield %a : f32
  } -> !m
  return %y : !m
}

func.func @stride_and_offset(%x: !v) -> tensor<3xf32> {
  %empty = tensor.empty() : tensor<3xf32>
  %y = linalg.generic {indexing_maps = [affine_map<(i) -> (2 * i + 1)>, #one],
                       iterator_types = ["parallel"]}
      ins(%x : !v) outs(%empty : tensor<3xf32>) {
  ^bb0(%a: f32, %old: f32):
    linalg.yield %a : f32
  } -> tensor<3xf32>
  return %y : tensor<3xf32>
}

func.func @backwards(%x: !v) -> tensor<3xf32> {
  %empty = tensor.empty() : tensor<3xf32>
  %y = linalg.generic {indexing_maps = [affine_map<(i) -> (5 - i)>, #one],
                       iterator_types = ["parallel"]}
      ins(%x : !v) outs(%empty : tensor<3xf32>) {
  ^bb0(%a: f32, %old: f32):
    linalg.yield %a : f32
  } -> tensor<3xf32>
  return %y : tensor<3xf32>
}

func.func @diagonal(%x: !v) -> tensor<2xf32> {
  %m = tensor.expand_shape %x [[0, 1]] output_shape [2, 3] : !v into !m
  %empty = tensor.empty() : tensor<2xf32>
  %y = linalg.generic {indexing_maps = [affine_map<(i) -> (i, i + 1)>, #one],
                       iterator_types = ["parallel"]}
      ins(%m : !m) outs(%empty : tensor<2xf32>) {
  ^bb0(%a: f32, %old: f32):
    linalg.yield %a : f32
  } -> tensor<2xf32>
  return %y : tensor<2xf32>
}

func.func @transposed_result(%x: !v) -> tensor<3x2xf32> {
  %m = tensor.expand_shape %x [[0, 1]] output_shape [2, 3] : !v into !m
  %empty = tensor.empty() : tensor<3x2xf32>
  %y = linalg.generic {indexing_maps = [#two, affine_map<(i, j) -> (j, i)>],
                       iterator_types = ["parallel", "parallel"]}
      ins(%m : !m) outs(%empty : tensor<3x2xf32>) {
  ^bb0(%a: f32, %old: f32):
    linalg.yield %a : f32
  } -> tensor<3x2xf32>
  return %y : tensor<3x2xf32>
}
