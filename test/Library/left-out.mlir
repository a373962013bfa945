// A public function that C cannot call is left out, with a warning.
//
// RUN: piton-compile %s --emit=obj -o %t.o --header %t.h --prefix=k 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning:
// RUN: FileCheck %s --check-prefix=HEADER --implicit-check-not=k_ragged < %t.h

// CHECK: :[[@LINE+1]]:1: warning: '@ragged' is left out of the library
func.func @ragged(%x: !nd.ragged<i32>) -> !nd.ragged<i32> {
  return %x : !nd.ragged<i32>
}

// HEADER: int k_dense(
func.func @dense(%x: tensor<?xi32>) -> tensor<?xi32> {
  return %x : tensor<?xi32>
}
