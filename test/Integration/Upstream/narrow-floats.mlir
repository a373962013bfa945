// f16 and bf16 scalars round after every op, across loops and calls. Adding 1 stalls where the
// spacing becomes 2: at 2048 in f16, and at 256 in bf16.
//
// DEFINE: %{run} = piton-run %s --input=f16=1 --input=bf16=1 --input=index=3000 --expect=f16=2048 --expect=bf16=256
// RUN: %{run} -O0
// RUN: %{run}
// RUN: %if x86_64 %{ %{run} --cpu=x86-64 -O0 %}
// RUN: %if x86_64 %{ %{run} --cpu=x86-64 %}
// RUN: %if runs-haswell %{ %{run} --cpu=haswell %}

// Recursive, so that it stays a call.
func.func private @add(%a: f16, %b: f16, %c: bf16, %d: bf16, %again: i1) -> (f16, bf16) {
  %sums:2 = scf.if %again -> (f16, bf16) {
    %no = arith.constant false
    %inner:2 = func.call @add(%b, %a, %d, %c, %no) : (f16, f16, bf16, bf16, i1) -> (f16, bf16)
    scf.yield %inner#0, %inner#1 : f16, bf16
  } else {
    %half = arith.addf %a, %b : f16
    %brain = arith.addf %c, %d : bf16
    scf.yield %half, %brain : f16, bf16
  }
  return %sums#0, %sums#1 : f16, bf16
}

func.func @main(%half: f16, %brain: bf16, %n: index) -> (f16, bf16) {
  %one = arith.constant 1 : index
  %yes = arith.constant true
  %sums:2 = scf.for %i = %one to %n step %one iter_args(%a = %half, %c = %brain) -> (f16, bf16) {
    %next:2 = func.call @add(%a, %half, %c, %brain, %yes) : (f16, f16, bf16, bf16, i1) -> (f16, bf16)
    %b = arith.addf %next#0, %half : f16
    %d = arith.addf %next#1, %brain : bf16
    scf.yield %b, %d : f16, bf16
  }
  return %sums#0, %sums#1 : f16, bf16
}
