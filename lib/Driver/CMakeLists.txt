piton_library(PitonDriver LINKS PitonAscendC PitonConversion PitonHost PitonTransforms SOURCES
  Backend.cpp
  CheckFlags.cpp
  Compilation.cpp
  EditorRelay.cpp
  Invocation.cpp
  Jit.cpp
  Library/Exports.cpp
  Library/Header.cpp
  Library/Link.cpp
  Library/Names.cpp
  Pipeline.cpp
  Prerequisites.cpp
  Reports.cpp
  Source.cpp
  SourceNames.cpp
  SourceOptions.cpp
  Tool.cpp)
