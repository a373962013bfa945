// Makes the names of a program's functions safe for C and C++.

#include "piton/Device/AscendC.h"
#include "piton/Driver/Library.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace piton;
using device::identifier;

/// The names with an underscore that C and C++ have as keywords, or their headers as macros.
static bool isReserved(StringRef name) {
  constexpr std::array kKeywords = {"and_eq",        "co_await",    "co_return",
                                    "co_yield",      "const_cast",  "dynamic_cast",
                                    "not_eq",        "or_eq",       "reinterpret_cast",
                                    "static_assert", "static_cast", "thread_local",
                                    "typeof_unqual", "xor_eq"};
  return llvm::is_contained(kKeywords, name) ||
         llvm::any_of(ArrayRef<StringRef>{"_t", "_MAX", "_MIN", "_WIDTH", "_C"},
                      [&](StringRef end) { return name.ends_with(end); });
}

/// Whether a prefix would give names that the runtime or the C library has.
static bool isTaken(StringRef prefix) {
  return llvm::is_contained({"piton", "pthread", "posix"}, prefix.split('_').first) ||
         llvm::is_contained({"aio",   "aligned", "at",      "at_quick", "clock", "cnd",
                             "epoll", "eventfd", "inotify", "malloc",   "memfd", "mq",
                             "mtx",   "quick",   "sched",   "sem",      "shm",   "thrd",
                             "timer", "timerfd", "tss"},
                            prefix);
}

Library::Library(StringRef wanted, ArrayRef<EntryPoint> entries) : prefix(identifier(wanted)) {
  if (prefix.empty() || llvm::isDigit(prefix[0]) || isTaken(prefix))
    prefix = identifier("lib_" + prefix);
  llvm::StringSet<> taken = {"context", "string", "H"};
  taken.insert_range(kContextFunctions);
  auto take = [&](const std::string &name) {
    return !isReserved(prefix + "_" + name) && taken.insert(name).second;
  };
  // A name that is safe as it stands keeps its spelling.
  for (const EntryPoint &entry : entries)
    functions.push_back(
        {entry, identifier(entry.name) == entry.name && take(entry.name) ? entry.name : ""});
  for (Function &function : functions) {
    std::string base =
        identifier(function.entry.name).empty() ? "function" : identifier(function.entry.name);
    for (int copy = 1; function.name.empty(); ++copy)
      if (std::string name = copy == 1 ? base : base + "_" + std::to_string(copy); take(name))
        function.name = name;
    function.isNumbered = function.name != base;
    function.name = prefix + "_" + function.name;
  }
}

void Library::warnOfNumberedNames() const {
  for (const Function &function : functions)
    if (function.isNumbered)
      emitWarning(function.entry.location)
          << "'@" << function.entry.name << "' is '" << function.name
          << "' in C, since its plain name is taken; rename it, or the number may change";
}
