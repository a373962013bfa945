// Each print is one line on standard error, in program order.
//
// DEFINE: %{inputs} = --input=8xi32=1,2,3,4,5,6,7,8 --input=2x3xbf16=0.5,-inf,nan,4,5,6 \
// DEFINE:   --input=2xstring=a,bc --input=complex\<f32\>=1-2j --input=2xui8=200,0 --input=0x2xf32=
// RUN: piton-run %s %{inputs} -O0 2>&1 >/dev/null | FileCheck %s --match-full-lines
// RUN: piton-run %s %{inputs} 2>&1 >/dev/null | FileCheck %s --match-full-lines

func.func @main(%v: tensor<?xi32>, %m: tensor<2x3xbf16>, %words: tensor<?x!nd.string>,
                %z: tensor<complex<f32>>, %bytes: tensor<2xui8>, %empty: tensor<?x2xf32>) {
  // CHECK: 100% {0}: [1, 2, 3, ..., 6, 7, 8]
  nd.print %v {message = "100% {0}:"} : (tensor<?xi32>) -> ()
  // CHECK-NEXT: [1, 2, 3, 4, 5, 6, 7, 8]
  nd.print %v {summarize = -1} : (tensor<?xi32>) -> ()
  // CHECK-NEXT: {{\[}}[0.5, ..., nan], [4, ..., 6]]
  nd.print %m {summarize = 1} : (tensor<2x3xbf16>) -> ()
  // CHECK-NEXT: ["a", "bc"] 1-2j []
  nd.print %words, %z, %empty : (tensor<?x!nd.string>, tensor<complex<f32>>, tensor<?x2xf32>) -> ()
  // CHECK-NEXT: 200
  // CHECK-NEXT: 0
  %unused = nd.map_fn %bytes ({
  ^bb0(%byte: tensor<ui8>):
    nd.print %byte : (tensor<ui8>) -> ()
    nd.yield %byte : tensor<ui8>
  }) : (tensor<2xui8>) -> tensor<2xui8>
  // CHECK-NEXT: done
  nd.print {message = "done"} : () -> ()
  return
}
