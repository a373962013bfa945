// Remarks name the `nd` op that the user wrote, once, however many `linalg` ops it has become.
//
// RUN: piton-opt %s --convert-nd-to-linalg --piton-prepare-linalg --piton-form-kernels=remarks \
// RUN:   --verify-diagnostics -o /dev/null

!m = tensor<64x96xf32>

func.func @sort_parts_two_kernels(%x: !m) -> !m {
  // expected-remark @below {{'nd.exp' is fused into the kernel of line 12}}
  %power = nd.exp %x : (!m)
  // expected-remark @below {{'nd.add' ends a kernel: a later op needs all of it in memory}}
  %sum = nd.add %power, %x : (!m, !m)
  %sorted = nd.sort %sum : (!m)
  // expected-remark @below {{'nd.softmax' is fused into the kernel of line 17}}
  %shares = nd.softmax %sorted : (!m)
  // expected-remark @below {{'nd.negative' ends a kernel: its function returns it}}
  %y = nd.negative %shares : (!m)
  return %y : !m
}
