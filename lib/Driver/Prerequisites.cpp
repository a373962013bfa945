// Completes a list of passes that a user gives. No pass runs another; each refuses a program that
// is not ready for it.

#include "piton/Driver/Pipeline.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassRegistry.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"

using namespace piton;

/// The pass that must come before this one, if any. Running it twice does no harm.
static StringRef prerequisiteOf(StringRef pass) {
  return llvm::StringSwitch<StringRef>(pass)
      .Case("convert-nd-to-linalg", "nd-decompose")
      .Case("nd-decompose", "piton-inline")
      .Case("piton-guard-program", "piton-expand-upstream")
      .Case("piton-expand-upstream", "piton-lower-tosa")
      .Case("piton-vectorize-lanes", "piton-tile-lanes")
      .Case("piton-outline-tasks", "piton-plan-memory")
      .Cases({"piton-inline", "piton-simplify", "convert-lt-to-piton", "piton-simplify-guards",
              "piton-poll-for-stop", "piton-tile-lanes", "piton-expand-math",
              "piton-split-functions", "convert-piton-to-llvm"},
             "piton-guard-program")
      .Default("");
}

namespace {

struct PipelineText {
  void addPrerequisitesOf(StringRef pass) {
    StringRef needed = prerequisiteOf(pass);
    if (needed.empty() || !names.insert(needed).second)
      return;
    addPrerequisitesOf(needed);
    passes.emplace_back(needed == "piton-inline" ? "piton-inline{scope=tensors},symbol-dce"
                                                 : needed);
  }

  SmallVector<std::string> passes;
  llvm::StringSet<> names;
};

} // namespace

LogicalResult piton::addPrerequisites(OpPassManager &passes) {
  // A pass manager can only be added to at its end, so it is built again from its text.
  PipelineText complete;
  for (Pass &pass : passes) {
    complete.addPrerequisitesOf(pass.getArgument());
    complete.names.insert(pass.getArgument());
    llvm::raw_string_ostream text(complete.passes.emplace_back());
    pass.printAsTextualPipeline(text);
  }
  if (complete.passes.size() == passes.size())
    return success();
  passes.clear();
  return parsePassPipeline(llvm::join(complete.passes, ","), passes);
}
