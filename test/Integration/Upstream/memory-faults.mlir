// An access out of bounds is an error at its line, with the numbers involved.
//
// RUN: %each_fails %s -O0 | FileCheck %s
// RUN: %each_fails %s -O2 | FileCheck %s

func.func @load(%m: memref<2x3xf32>, %i: index, %j: index) {
  // TRY: --entry=load --input=2x3xf32=0 --input=index=0 --input=index=3
  // CHECK: :[[@LINE+3]]:{{.*}} error: {{.*}}index 3 in dimension 1, whose size is 3
  // TRY: --entry=load --input=2x3xf32=0 --input=index=-1 --input=index=0
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}index -1 in dimension 0, whose size is 2
  %x = memref.load %m[%i, %j] : memref<2x3xf32>
  return
}

func.func @store(%m: memref<?xf32>, %i: index, %x: f32) {
  // TRY: --entry=store --input=0xf32=0 --input=index=0 --input=f32=1
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}index 0 in dimension 0, whose size is 0
  memref.store %x, %m[%i] : memref<?xf32>
  return
}

func.func @vector_load(%m: memref<?xf32>, %i: index) {
  // TRY: --entry=vector_load --input=6xf32=0 --input=index=3
  // CHECK: :[[@LINE+3]]:{{.*}} error: {{.*}}accesses 4 elements from the index 3
  // TRY: --entry=vector_load --input=6xf32=0 --input=index=0x7FFFFFFFFFFFFFFF
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}from the index 9223372036854775807
  %v = vector.load %m[%i] : memref<?xf32>, vector<4xf32>
  return
}

func.func @vector_store(%m: memref<?xf32>, %i: index) {
  %v = arith.constant dense<1.0> : vector<4xf32>
  // TRY: --entry=vector_store --input=3xf32=0 --input=index=0
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}accesses 4 elements {{.*}} whose size is 3
  vector.store %v, %m[%i] : memref<?xf32>, vector<4xf32>
  return
}

func.func @transfer_read(%m: memref<?xf32>, %i: index, %pad: f32) {
  // TRY: --entry=transfer_read --input=6xf32=0 --input=index=-1 --input=f32=0
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}index -1
  %v = vector.transfer_read %m[%i], %pad : memref<?xf32>, vector<4xf32>
  return
}

func.func @false_promise(%m: memref<?xf32>, %i: index, %pad: f32) {
  // TRY: --entry=false_promise --input=6xf32=0 --input=index=3 --input=f32=0
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}accesses 4 elements from the index 3
  %v = vector.transfer_read %m[%i], %pad {in_bounds = [true]} : memref<?xf32>, vector<4xf32>
  return
}

func.func @extract(%i: index) {
  %v = arith.constant dense<1.0> : vector<4xf32>
  // TRY: --entry=extract --input=index=4
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}has the position 4
  %x = vector.extract %v[%i] : f32 from vector<4xf32>
  return
}

func.func @dim(%m: memref<?xf32>) {
  %one = arith.constant 1 : index
  // TRY: --entry=dim --input=1xf32=0
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}dimension 1 of a memref of rank 1
  %n = memref.dim %m, %one : memref<?xf32>
  return
}

func.func @cast(%m: memref<?xf32>) {
  // TRY: --entry=cast --input=3xf32=0
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}source of size 3 in dimension 0, where 4 is needed
  %four = memref.cast %m : memref<?xf32> to memref<4xf32>
  return
}

func.func @copy(%a: memref<?xf32>, %b: memref<?xf32>) {
  // TRY: --entry=copy --input=5xf32=0 --input=4xf32=0
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}source of size 5 in dimension 0, where 4 is needed
  memref.copy %a, %b : memref<?xf32> to memref<?xf32>
  return
}

func.func @alloc(%n: index) {
  // TRY: --entry=alloc --input=index=-1
  // CHECK: :[[@LINE+5]]:{{.*}} error: {{.*}}has a size of -1
  // TRY: --entry=alloc --input=index=16385
  // CHECK: :[[@LINE+3]]:{{.*}} error: {{.*}}has a size of 16385
  // TRY: --entry=alloc --input=index=4294967296
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}has a size of 4294967296
  %m = memref.alloc(%n, %n) : memref<?x?xf32>
  return
}
