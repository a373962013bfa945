piton_library(PitonConversion LINKS PitonCodegen PitonLTDialect SOURCES
  LTToPiton/Control.cpp
  LTToPiton/Copies.cpp
  LTToPiton/LTToPiton.cpp
  LTToPiton/Lanewise.cpp
  LTToPiton/Lowering.cpp
  LTToPiton/Matrix.cpp
  LTToPiton/Rearrange.cpp
  LTToPiton/Reduce.cpp
  LTToPiton/Sort.cpp
  LTToPiton/UpstreamOps.cpp
  LTToPiton/Views.cpp
  PitonToLLVM/EntryPoints.cpp
  PitonToLLVM/LowerPitonOps.cpp
  PitonToLLVM/PitonToLLVM.cpp)
