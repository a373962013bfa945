// Arithmetic that has no answer is an error at its line, even when its result is unused.
//
// RUN: %each_fails %s -O0 | FileCheck %s
// RUN: %each_fails %s -O2 | FileCheck %s

func.func @divsi(%a: i32, %b: i32) {
  // TRY: --entry=divsi --input=i32=1 --input=i32=0
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}divides by zero
  %r = arith.divsi %a, %b : i32
  return
}

func.func @divui(%a: i32, %b: i32) {
  // TRY: --entry=divui --input=i32=1 --input=i32=0
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}divides by zero
  %r = arith.divui %a, %b : i32
  return
}

func.func @remsi(%a: i32, %b: i32) {
  // TRY: --entry=remsi --input=i32=1 --input=i32=0
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}divides by zero
  %r = arith.remsi %a, %b : i32
  return
}

func.func @remui(%a: i32, %b: i32) {
  // TRY: --entry=remui --input=i32=1 --input=i32=0
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}divides by zero
  %r = arith.remui %a, %b : i32
  return
}

func.func @ceildivsi(%a: i32, %b: i32) {
  // TRY: --entry=ceildivsi --input=i32=1 --input=i32=0
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}divides by zero
  %r = arith.ceildivsi %a, %b : i32
  return
}

func.func @ceildivui(%a: i32, %b: i32) {
  // TRY: --entry=ceildivui --input=i32=1 --input=i32=0
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}divides by zero
  %r = arith.ceildivui %a, %b : i32
  return
}

func.func @floordivsi(%a: i32, %b: i32) {
  // TRY: --entry=floordivsi --input=i32=1 --input=i32=0
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}divides by zero
  %r = arith.floordivsi %a, %b : i32
  return
}

func.func @constant_divisor(%a: index) {
  %zero = arith.constant 0 : index
  // TRY: --entry=constant_divisor --input=index=1
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}divides by zero
  %r = arith.divsi %a, %zero : index
  return
}

func.func @one_lane(%a: i8) {
  %all = vector.broadcast %a : i8 to vector<3xi8>
  %divisors = arith.constant dense<[1, 0, 1]> : vector<3xi8>
  // TRY: --entry=one_lane --input=i8=1
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}divides by zero
  %r = arith.remui %all, %divisors : vector<3xi8>
  return
}

func.func @shli(%a: i16, %b: i16) {
  // TRY: --entry=shli --input=i16=1 --input=i16=16
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}shifts by a negative distance, or by 16 bits or more
  %r = arith.shli %a, %b : i16
  return
}

func.func @shrsi(%a: i16, %b: i16) {
  // TRY: --entry=shrsi --input=i16=1 --input=i16=-1
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}shifts by a negative distance, or by 16 bits or more
  %r = arith.shrsi %a, %b : i16
  return
}

func.func @shrui(%a: i16, %b: i16) {
  // TRY: --entry=shrui --input=i16=1 --input=i16=100
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}shifts by a negative distance, or by 16 bits or more
  %r = arith.shrui %a, %b : i16
  return
}

func.func @fptosi(%x: f32) {
  // TRY: --entry=fptosi --input=f32=2147483648
  // CHECK: :[[@LINE+3]]:{{.*}} error: {{.*}}does not fit 'i32'
  // TRY: --entry=fptosi --input=f32=nan
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}converts NaN
  %r = arith.fptosi %x : f32 to i32
  return
}

func.func @fptoui(%x: f16) {
  // TRY: --entry=fptoui --input=f16=-1
  // CHECK: :[[@LINE+3]]:{{.*}} error: {{.*}}does not fit 'i8'
  // TRY: --entry=fptoui --input=f16=256
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}does not fit 'i8'
  %r = arith.fptoui %x : f16 to i8
  return
}
