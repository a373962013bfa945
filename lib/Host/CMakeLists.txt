piton_library(PitonHost LINKS PitonNDDialect PitonRuntime SOURCES
  Array.cpp
  ArrayText.cpp
  InputFiles.cpp
  Literal.cpp
  Npy.cpp
  OutputFiles.cpp
  Structs.cpp)
