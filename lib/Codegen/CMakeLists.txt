piton_library(PitonCodegen LINKS PitonDialect SOURCES
  AdmitProgram.cpp
  ExpandMath.cpp
  ForwardCopies.cpp
  ForwardRegisters.cpp
  FuseLanes.cpp
  GuardProgram.cpp
  Inline.cpp
  IntegerFacts.cpp
  Maths.cpp
  MemoryFacts.cpp
  PlanMemory.cpp
  RemoveDeadWrites.cpp
  SimplifyGuards.cpp
  SplitFunctions.cpp
  Target.cpp
  TileLanes.cpp
  VectorizeLanes.cpp)
