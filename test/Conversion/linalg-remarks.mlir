// Remarks name each op that is computed in another's kernel, and each that ends one.
//
// RUN: piton-opt %s --convert-linalg-to-piton=remarks --verify-diagnostics -o /dev/null
// RUN: grep -v // %s | piton-opt --convert-linalg-to-piton -o %t 2>&1 | count 0
// RUN: grep -v // %s | piton-opt --convert-linalg-to-piton='plain remarks' -o %t 2>&1 | count 0

!m = tensor<64x96xf32>

func.func @sort_parts_two_kernels(%x: !m) -> !m {
  // expected-remark @below {{'nd.exp' is fused into the kernel of line 13}}
  %power = nd.exp %x : (!m) -> !m
  // expected-remark @below {{'nd.add' ends a kernel: a later op needs all of it in memory}}
  %sum = nd.add %power, %x : (!m, !m) -> !m
  %sorted = nd.sort %sum : (!m) -> !m
  // expected-remark @below {{'nd.softmax' is fused into the kernel of line 18}}
  %shares = nd.softmax %sorted : (!m) -> !m
  // expected-remark @below {{'nd.negative' ends a kernel: a later op needs all of it in memory}}
  %y = nd.negative %shares : (!m) -> !m
  return %y : !m
}
