// RUN: not piton-run %s --input=1xf32=1 -O0 2>&1 | FileCheck %s
// RUN: not piton-run %s --input=1xf32=1 2>&1 | FileCheck %s

nd.variable @w = dense<0.0> : tensor<2xf32>

func.func @main(%x: tensor<?xf32>) {
  // CHECK: :[[@LINE+1]]:3: error: 'nd.assign_add' op
  nd.assign_add %x {variable = @w} : (tensor<?xf32>) -> ()
  return
}
