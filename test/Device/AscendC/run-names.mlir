// RUN: %export && FileCheck %s < %t.cpp
// RUN: %run_exported --entry=AddCustom --input=8xf32=0 --input=f32=1 --input=f32=2 --input=f32=3 \
// RUN:   --input=f32=4 --input=f32=5 --expect=8xf32=14
// Names are kept, unless C++ or the file itself needs them.
!t = !lt.tensor<8xf32, veccalc>

// CHECK: void AddCustom(GM_ADDR int_, float pipe, float Ln_, float NULL_,
// CHECK-NEXT: float Bias, float arg5) {
// CHECK: LocalTensor<float> class_ =
func.func @AddCustom(%int: memref<8xf32>, %pipe: f32, %Ln: f32, %NULL: f32, %Bias: f32,
                     %odd: f32 loc("é\n*/")) {
  %class = lt.alloc : !t
  lt.duplicate %class, %pipe count(8) : !t, f32
  lt.ln %class, %class count(8) : !t, !t
  %half = arith.addf %Ln, %NULL : f32
  %Adds = arith.addf %Bias, %odd : f32
  %new = arith.addf %half, %Adds : f32
  lt.adds %class, %class, %new count(8) : !t, !t, f32
  lt.data_copy %int, %class count(8) : memref<8xf32>, !t
  return
}
