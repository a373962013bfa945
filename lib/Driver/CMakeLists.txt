piton_library(PitonDriver LINKS PitonConversion PitonRuntime SOURCES
  Array.cpp
  ArrayText.cpp
  Backend.cpp
  Files.cpp
  Invocation.cpp
  Jit.cpp
  Literal.cpp
  Npy.cpp
  Pipeline.cpp
  Tool.cpp)
