// x86's own max and min return their second operand if either is NaN, so NaN is on both sides here.
//
// DEFINE: %{run} = piton-run %s --input=8xf32=nan,1,nan,-4,2,2,2,2 --input=8xf32=1,nan,nan,3,1,1,1,1
// RUN: %{run} | FileCheck %s
// RUN: %{run} -O0 | FileCheck %s
// RUN: %if x86_64 %{ %{run} --cpu=x86-64 | FileCheck %s %}

!global = memref<8xf32>
!local = !lt.tensor<8xf32, veccalc>

func.func @main(%x: !global, %y: !global, %relu: !global {piton.out}, %leaky: !global {piton.out},
                %max: !global {piton.out}, %min: !global {piton.out}) {
  %slope = arith.constant 0.5 : f32
  %a = lt.alloc : !local
  %b = lt.alloc : !local
  %c = lt.alloc : !local
  lt.data_copy %a, %x count(8) : !local, !global
  lt.data_copy %b, %y count(8) : !local, !global

  // CHECK: [nan, 1, nan, 0, 2, 2, 2, 2]
  lt.relu %c, %a count(8) : !local, !local
  lt.data_copy %relu, %c count(8) : !global, !local
  // CHECK: [nan, 1, nan, -2, 2, 2, 2, 2]
  lt.leaky_relu %c, %a, %slope count(8) : !local, !local, f32
  lt.data_copy %leaky, %c count(8) : !global, !local
  // CHECK: [nan, nan, nan, 3, 2, 2, 2, 2]
  lt.max %c, %a, %b count(8) : !local, !local, !local
  lt.data_copy %max, %c count(8) : !global, !local
  // CHECK: [nan, nan, nan, -4, 1, 1, 1, 1]
  lt.min %c, %a, %b count(8) : !local, !local, !local
  lt.data_copy %min, %c count(8) : !global, !local
  return
}
