// Once its condition is folded, this function has a call of the runtime but no tensor.
//
// RUN: not piton-run %s 2>&1 | FileCheck %s

func.func @main() {
  %no = arith.constant dense<false> : tensor<i1>
  // CHECK: :[[@LINE+1]]:3: error: 'nd.assert' op failed: it ran
  nd.assert %no {message = "it ran"} : (tensor<i1>) -> ()
  return
}
