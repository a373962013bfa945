// A fault is reported at the kernel's own line, and operands that do not fit at the launch.
//
// RUN: %each_fails %s -O0 | FileCheck %s
// RUN: %each_fails %s | FileCheck %s

!global = memref<8xf32>
!local = !lt.tensor<16xf32, veccalc>
!v = tensor<?xf32>

func.func private @copy(%x: !global, %count: index, %y: !global {piton.out}) {
  %t = lt.alloc : !local
  // TRY: --input=8xf32=1 --input=i64=16
  // CHECK: :[[@LINE+1]]:{{.*}} reads up to element 15 of its source
  lt.data_copy %t, %x count(%count) : !local, !global
  // TRY: --input=8xf32=1 --input=i64=0 --check
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error:
  lt.data_copy %y, %t count(8) : !global, !local
  return
}

func.func @main(%x: !v, %count: tensor<i64>) -> tensor<8xf32> {
  // TRY: --input=7xf32=1 --input=i64=8
  // CHECK: :[[@LINE+1]]:{{.*}} 'nd.launch' op passes the shape
  %y = nd.launch %x, %count {kernel = @copy} : (!v, tensor<i64>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}
