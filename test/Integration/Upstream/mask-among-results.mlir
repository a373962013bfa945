// A function may give a vector of i1 beside other results.
//
// REQUIRES: x86_64
// RUN: piton-run %s -O0 --input=8xf32=1,-2,3,-4,5,-6,7,-8 --expect=8xf32=1,2,3,4,5,6,7,8
// RUN: piton-compile %s -O0 --triple=x86_64-linux-gnu --cpu=skylake-avx512 -o /dev/null

func.func private @signs(%x: vector<8xf32>) -> (vector<8xi1>, vector<8xf32>) {
  %negated = arith.negf %x : vector<8xf32>
  %is_negative = arith.cmpf olt, %x, %negated : vector<8xf32>
  return %is_negative, %negated : vector<8xi1>, vector<8xf32>
}

func.func private @pick(%mask: vector<8xi1>, %a: vector<8xf32>, %b: vector<8xf32>) -> vector<8xf32> {
  %picked = arith.select %mask, %a, %b : vector<8xi1>, vector<8xf32>
  return %picked : vector<8xf32>
}

func.func @main(%data: memref<8xf32> {piton.out}) {
  %first = arith.constant 0 : index
  %x = vector.load %data[%first] : memref<8xf32>, vector<8xf32>
  %is_negative, %negated = call @signs(%x) : (vector<8xf32>) -> (vector<8xi1>, vector<8xf32>)
  %y = call @pick(%is_negative, %negated, %x) : (vector<8xi1>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
  vector.store %y, %data[%first] : memref<8xf32>, vector<8xf32>
  return
}
