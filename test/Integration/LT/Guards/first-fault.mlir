// Of two faults, the earlier in program order is reported, however the guards are moved or merged.
//
// RUN: %python %S/../Inputs/faults.py %s

!t = !lt.tensor<?xf32, veccalc>

func.func @in_a_loop(%first: index, %second: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %end = arith.constant 100 : index
  %a = lt.alloc size(%first) : !t
  %b = lt.alloc size(%second) : !t
  scf.for %i = %c0 to %end step %c1 {
    // FAULT 20 20: writes up to element 20 of its destination
    lt.abs %a, %a count(%i) : !t, !t
    // FAULT 20 19: writes up to element 19 of its destination
    lt.abs %b, %b count(%i) : !t, !t
  }
  return
}

// The second op's fault does not depend on the iteration, but must not be hoisted past the first.
func.func @before_an_invariant_fault(%size: index, %mask: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %end = arith.constant 100 : index
  %a = lt.alloc size(%size) : !t
  scf.for %i = %c0 to %end step %c1 {
    // FAULT 0 65: has at(0) in a view of 0 elements
    %unused = lt.get_value %a at(%i) : !t -> f32
    // FAULT 1 65: has mask(65)
    lt.abs %a, %a mask(%mask) repeat(1) : !t, !t
  }
  return
}
