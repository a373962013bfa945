// The plane would have 0 rows and -2 columns.
//
// RUN: not piton-run %s --input=1x1x2x2xf32=1 --input=1x1x2x2xi64=0 2>&1 | FileCheck %s
// RUN: sed 's/1x1x2x2/?x?x?x?/g' %s | not piton-run - --input=1x1x2x2xf32=1 --input=1x1x2x2xi64=0 2>&1 | FileCheck %s

func.func @main(%x: tensor<1x1x2x2xf32>, %at: tensor<1x1x2x2xi64>) -> tensor<?x?x?x?xf32> {
  // CHECK: :[[@LINE+1]]:8: error: 'nd.max_unpool2d' op would give planes of the size {{.*}}-2
  %y = nd.max_unpool2d %x, %at
      {kernel_size = array<i64: 1>, stride = array<i64: 5>, padding = array<i64: 3, 4>}
      : (tensor<1x1x2x2xf32>, tensor<1x1x2x2xi64>) -> tensor<?x?x?x?xf32>
  return %y : tensor<?x?x?x?xf32>
}
