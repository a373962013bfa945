// RUN: not piton-run %s --check 2>&1 | FileCheck %s

func.func @the_first_set_is_blamed() {
  // CHECK: :[[@LINE+1]]:3: error: {{.*}} [unpaired flag fault in block 0]
  lt.set_flag pipes(mte3, v) id(7)
  lt.set_flag pipes(s, v) id(0)
  return
}
