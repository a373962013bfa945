// RUN: %export && %run_exported --input=i1=1
// RUN: not %run_exported --input=i1=0 2>&1 | FileCheck %s

// CHECK: error:
// CHECK-NEXT: Trap();
func.func @rule(%holds: i1) {
  lt.require %holds, "assertion", "fails"
  return
}
