// Tells one build of a program or a library from all others.
#pragma once

#include <string>

namespace piton {

/// The linker's hash of the loaded file that holds this code, or an empty string. Unlike the file's
/// time, it stays true if the file is replaced while it runs.
std::string buildIdOf(const void *code);

} // namespace piton
