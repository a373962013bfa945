// An index that is cut to `i1` gives its lowest bit.
//
// RUN: piton-run %s -O0 --expect=6xi1=0,1,0,1,0,1
// RUN: piton-run %s -O2 --expect=6xi1=0,1,0,1,0,1

#vector = {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
!v = tensor<6xi1>

func.func @main() -> !v {
  %empty = tensor.empty() : !v
  %y = linalg.generic #vector outs(%empty : !v) {
  ^bb0(%old: i1):
    %i = linalg.index 0 : index
    %is_odd = arith.index_cast %i : index to i1
    linalg.yield %is_odd : i1
  } -> !v
  return %y : !v
}
