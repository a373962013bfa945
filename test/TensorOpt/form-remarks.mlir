// Remarks name each op that is computed in another's kernel, and say why each other ends one.
//
// RUN: piton-opt %s --piton-form-kernels=remarks --verify-diagnostics -o /dev/null
// RUN: grep -v // %s | piton-opt --piton-form-kernels -o /dev/null 2>&1 | count 0

#id = affine_map<(i, j) -> (i, j)>
#line = affine_map<(i) -> (i)>
#column = affine_map<(i, j) -> (j)>
#unary = {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
#vector = {indexing_maps = [#line, #line], iterator_types = ["parallel"]}
#by_column = {indexing_maps = [#id, #column, #id], iterator_types = ["parallel", "parallel"]}
#along_columns = {indexing_maps = [#id, #column], iterator_types = ["reduction", "parallel"]}
!m = tensor<96x96xf32>
!v = tensor<96xf32>

func.func @scan_parts_two_kernels(%x: !m) -> !m {
  %empty = tensor.empty() : !m
  // expected-remark-re @below {{'linalg.generic' is fused into the kernel of line {{[0-9]+}}}}
  %power = linalg.generic #unary ins(%x : !m) outs(%empty : !m) {
  ^bb0(%a: f32, %acc: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> !m
  // expected-remark @below {{ends a kernel: a later op needs all of it in memory}}
  %negated = linalg.generic #unary ins(%power : !m) outs(%empty : !m) {
  ^bb0(%a: f32, %acc: f32):
    %r = arith.negf %a : f32
    linalg.yield %r : f32
  } -> !m
  %y = piton.scan %negated axis 1 : !m -> !m
  return %y : !m
}

func.func @broadcast_of_a_costly_op(%x: !m, %bias: !v) -> !m {
  %unset = tensor.empty() : !v
  // expected-remark @below {{ends a kernel: fused, it would be computed more than once}}
  %power = linalg.generic #vector ins(%bias : !v) outs(%unset : !v) {
  ^bb0(%a: f32, %acc: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> !v
  %empty = tensor.empty() : !m
  // expected-remark @below {{ends a kernel: its function returns it}}
  %y = linalg.generic #by_column ins(%x, %power : !m, !v) outs(%empty : !m) {
  ^bb0(%a: f32, %b: f32, %acc: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> !m
  return %y : !m
}

func.func @reduced_columns(%x: !m) -> !m {
  %zero = arith.constant 0.0 : f32
  %zeros_empty = tensor.empty() : !v
  %zeros = linalg.fill ins(%zero : f32) outs(%zeros_empty : !v) -> !v
  // expected-remark @below {{ends a kernel: its loops do not fit into those that read it}}
  %total = linalg.generic #along_columns ins(%x : !m) outs(%zeros : !v) {
  ^bb0(%a: f32, %acc: f32):
    %r = arith.addf %acc, %a : f32
    linalg.yield %r : f32
  } -> !v
  %empty = tensor.empty() : !m
  // expected-remark @below {{ends a kernel: its function returns it}}
  %y = linalg.generic #by_column ins(%x, %total : !m, !v) outs(%empty : !m) {
  ^bb0(%a: f32, %b: f32, %acc: f32):
    %r = arith.divf %a, %b : f32
    linalg.yield %r : f32
  } -> !m
  return %y : !m
}
