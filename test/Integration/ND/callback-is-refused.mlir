// RUN: not piton-run %s --input=f32=1 2>&1 | FileCheck %s

func.func @main(%x: tensor<f32>) {
  // CHECK: :[[@LINE+2]]:3: error: 'nd.numpy_function' op
  // CHECK: only the C API and the Python package can register callbacks
  nd.numpy_function %x {callback = "log"} : (tensor<f32>) -> ()
  return
}
