piton_library(PitonDialect SOURCES
  Piton/IR/Emitter.cpp
  Piton/IR/Expr.cpp
  Piton/IR/PitonOps.cpp
  Piton/IR/Rounding.cpp)

piton_library(PitonLTDialect LINKS PitonDialect PitonRuntime SOURCES
  LT/IR/Clauses.cpp
  LT/IR/ControlOps.cpp
  LT/IR/ElementwiseOps.cpp
  LT/IR/Footprint.cpp
  LT/IR/LTDialect.cpp
  LT/IR/MemoryOps.cpp
  LT/IR/RearrangeOps.cpp
  LT/IR/ReduceOps.cpp
  LT/IR/Verifier.cpp
  LT/Transforms/ResolveQueues.cpp
  LT/Transforms/WarnCapacity.cpp)
