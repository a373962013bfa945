// Control flow that would never end, and a false assertion, are errors at their lines.
//
// RUN: %each_fails %s -O0 | FileCheck %s
// RUN: %each_fails %s -O2 | FileCheck %s

func.func @step(%n: index, %step: index) {
  %zero = arith.constant 0 : index
  // TRY: --entry=step --input=index=5 --input=index=0
  // CHECK: :[[@LINE+3]]:{{.*}} error: {{.*}}has a step of 0
  // TRY: --entry=step --input=index=0 --input=index=-2
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}has a step of -2
  scf.for %i = %zero to %n step %step {}
  return
}

func.func @counter(%n: i8, %step: i8) {
  %zero = arith.constant 0 : i8
  // TRY: --entry=counter --input=i8=127 --input=i8=50
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}would overflow its counter on the step after 100
  scf.for %i = %zero to %n step %step : i8 {}
  return
}

func.func @assertion(%holds: i1) {
  // TRY: --entry=assertion --input=i1=0
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}failed: rows must be even
  cf.assert %holds, "rows must be even"
  return
}

func.func @forever() {
  // TRY: --entry=forever
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}recurses too deeply
  call @forever() : () -> ()
  return
}

func.func @after_barrier() {
  lt.sync_all
  // TRY: --entry=after_barrier --blocks=3 --threads=2
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}recurses too deeply
  call @after_barrier() : () -> ()
  return
}

// TRY: --entry=ping --blocks=2 --threads=2
// CHECK: :{{[0-9]+}}:3: error: 'func.call' op recurses too deeply
func.func @ping() {
  call @pong() : () -> ()
  return
}
func.func private @pong() {
  call @ping() : () -> ()
  return
}
