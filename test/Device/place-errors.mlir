// RUN: piton-opt %s --lt-place-buffers --split-input-file --verify-diagnostics

func.func @grows(%n: index, %step: index) {
  scf.for %i = %step to %n step %step {
    // expected-error @+1 {{make it ahead of the loop, with its greatest size}}
    %t = lt.alloc size(%i) : !lt.tensor<?xf32, veccalc>
  }
  return
}

// -----

// Ahead of a loop that does not run, this might divide by zero.
func.func @quotient(%n: index, %step: index) {
  scf.for %i = %step to %n step %step {
    %size = arith.divsi %step, %n : index
    // expected-error @+1 {{has a size that is known only inside a loop}}
    %t = lt.alloc size(%size) : !lt.tensor<?xf32, veccalc>
  }
  return
}

// -----

func.func @guarded(%n: index, %step: index, %fits: i1) {
  scf.for %i = %step to %n step %step {
    scf.if %fits {
      // expected-error @+1 {{has a size that is known only inside a loop}}
      %t = lt.alloc size(%n) : !lt.tensor<?xf32, veccalc>
    }
  }
  return
}
