piton_library(PitonTransforms LINKS PitonNDDialect SOURCES
  AdmitProgram.cpp
  FreeMemRefs.cpp
  GuardProgram.cpp
  Inline.cpp)
