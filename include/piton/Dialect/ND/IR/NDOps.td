// Every op of the dialect, for the reference page.
include "piton/Dialect/ND/IR/ArrayOps.td"
include "piton/Dialect/ND/IR/ElementwiseOps.td"
include "piton/Dialect/ND/IR/MathOps.td"
include "piton/Dialect/ND/IR/NetworkOps.td"
include "piton/Dialect/ND/IR/ProgramOps.td"
include "piton/Dialect/ND/IR/StructuredOps.td"
include "piton/Dialect/ND/IR/CoreOps.td"
