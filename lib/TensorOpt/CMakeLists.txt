piton_library(PitonTensorOpt LINKS PitonCodegen SOURCES
  AssignBuffers.cpp
  BufferTable.cpp
  ChooseTiles.cpp
  ExpandElement.cpp
  FormKernels.cpp
  Fusion.cpp
  LinalgReader.cpp
  LoopNest.cpp
  NestBuilder.cpp
  OutlineKernel.cpp
  Polynomial.cpp
  PrepareLinalg.cpp
  PrepareProducts.cpp
  PrepareResults.cpp
  ReadKernel.cpp
  RuntimeOps.cpp
  Tiling.cpp)
