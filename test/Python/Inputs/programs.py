"""Programs that several of the Python package's tests use."""

import functools

import numpy as np
import piton

# y += x, element by element from the last, so that an overlap of the two would show.
ACCUMULATE = """
func.func @main(%x: memref<?xELEMENT>, %y: memref<?xELEMENT> {piton.out}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = lt.get_size %y : memref<?xELEMENT> -> index
  %last = arith.subi %size, %c1 : index
  scf.for %step = %c0 to %size step %c1 {
    %i = arith.subi %last, %step : index
    %a = memref.load %x[%i] : memref<?xELEMENT>
    %b = memref.load %y[%i] : memref<?xELEMENT>
    %sum = arith.addf %a, %b : ELEMENT
    memref.store %sum, %y[%i] : memref<?xELEMENT>
  }
  return
}
"""

# It writes an argument that is not marked piton.out.
SCRIBBLE = """
func.func @main(%x: memref<?xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %old = memref.load %x[%c0] : memref<?xf32>
  %new = arith.addf %old, %old : f32
  memref.store %new, %x[%c0] : memref<?xf32>
  return %new : f32
}
"""

# It reads x after the callback, so a change that the callback makes shows unless x was copied.
READ_LATE = """
!t = tensor<?xELEMENT>
func.func @main(%x: !t) -> !t {
  %zero = nd.py_function {callback = "meanwhile"} : () -> tensor<ELEMENT>
  %y = nd.add %x, %zero : (!t, tensor<ELEMENT>) -> !t
  return %y : !t
}
"""

# A step updates the variable in place, and leaves all its elements equal.
ENDLESS_UPDATES = """
nd.variable @w = dense<0> : tensor<1000000xi32>
func.func @step() {
  %one = arith.constant dense<1> : tensor<i32>
  %old = nd.read {variable = @w} : () -> tensor<1000000xi32>
  %new = nd.add %old, %one : (tensor<1000000xi32>, tensor<i32>) -> tensor<1000000xi32>
  nd.assign %new {variable = @w} : (tensor<1000000xi32>) -> ()
  return
}
func.func @forever() {
  %go = arith.constant true
  scf.while : () -> () {
    func.call @step() : () -> ()
    scf.condition(%go)
  } do {
    scf.yield
  }
  return
}
"""
COUNTER = """
nd.variable @count = dense<0> : tensor<i64>
func.func @add(%amount: tensor<i64>) -> tensor<i64> {
  %old = nd.read {variable = @count} : () -> tensor<i64>
  %new = nd.add %old, %amount : (tensor<i64>, tensor<i64>) -> tensor<i64>
  nd.assign %new {variable = @count} : (tensor<i64>) -> ()
  return %new : tensor<i64>
}
"""

SQUARE = """
func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = nd.multiply %x, %x : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}
"""

CALL_BACK = """
func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = nd.py_function %x {callback = "f"} : (tensor<?xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}
"""


@functools.cache
def compiled(source, element="f32"):
    return piton.compile(source.replace("ELEMENT", element)).main


def identity(kind):
    return compiled(f"func.func @main(%x: {kind}) -> {kind} {{ return %x : {kind} }}")


def is_read_in_place(vector, change, element="f32"):
    """Whether a running call sees `change()`, which must make `vector[0]` equal 42."""

    def meanwhile():
        change()
        return 0

    source = READ_LATE.replace("ELEMENT", element)
    return piton.compile(source, callbacks={"meanwhile": meanwhile}).main(vector)[0] == 42


def floats(*values):
    return np.array(values, np.float32)


def assert_same(actual, expected):
    assert isinstance(actual, np.ndarray)
    np.testing.assert_array_equal(actual, expected, strict=True)
