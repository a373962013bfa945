piton_library(PitonTransforms LINKS PitonNDDialect SOURCES
  AdmitProgram.cpp
  FreeMemRefs.cpp
  GuardBodies.cpp
  GuardProgram.cpp
  GuardTensors.cpp
  Inline.cpp
  Upstream/ExpandBufferOps.cpp
  Upstream/ExpandLinalgOps.cpp
  Upstream/ExpandScalarOps.cpp
  Upstream/ExpandTensorOps.cpp
  Upstream/ExpandUpstream.cpp
  Upstream/Expansions.cpp
  Upstream/IndexTensors.cpp
  Upstream/LowerTosa.cpp)
