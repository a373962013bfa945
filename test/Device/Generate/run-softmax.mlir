// The three versions of a softmax. Only rows that do not fit are read for each of the three sweeps.
// RUN: piton-opt %s --convert-nd-to-lt=local-bytes=16384 -o %t.mlir
// DEFINE: %{run} = piton-run %t.mlir --check --auto-sync=off --count
// RUN: %{run} --input=1x4xf32=0,0,0.693147181,1.386294361 --expect=1x4xf32=0.125,0.125,0.25,0.5 \
// RUN:   --rtol=1e-6 2>&1 | FileCheck %s --check-prefix=SHORT --implicit-check-not=warning
// RUN: %{run} --input=3x256xf32=7 --expect=3x256xf32=0x1p-8 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WHOLE --implicit-check-not=warning
// RUN: %{run} --input=1x8192xf32=7 --expect=1x8192xf32=0x1p-13 2>&1 \
// RUN:   | FileCheck %s --check-prefix=STREAMED --implicit-check-not=warning

// SHORT: counts: copied_in=16 copied_out=16
// WHOLE: counts: copied_in=3072 copied_out=3072
// STREAMED: counts: copied_in=98304 copied_out=32768
func.func @f(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %y = nd.softmax %x : (tensor<?x?xf32>) -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}
