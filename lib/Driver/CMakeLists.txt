piton_library(PitonDriver LINKS PitonAscendC PitonConversion PitonDevice PitonHost PitonTransforms SOURCES
  Backend.cpp
  BuildId.cpp
  CheckFlags.cpp
  CodeCache.cpp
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
  Progress.cpp
  Reports.cpp
  Source.cpp
  SourceNames.cpp
  SourceOptions.cpp
  Tool.cpp
  Weights.cpp)
# The cache of compiled code tells builds apart by this.
target_link_options(PitonDriver INTERFACE LINKER:--build-id)
