// MLIR's language server, with Piton's dialects.

#include "piton/Driver/EditorRelay.h"
#include "piton/Driver/Tool.h"

#include "mlir/Tools/mlir-lsp-server/MlirLspServerMain.h"

using namespace piton;

extern "C" int pitonLspServerMain(int argc, char **argv) {
  return runTool(argv[0], [&] {
    dropLlvmOptions();
    DialectRegistry registry;
    registerDialects(registry);
    llvm::cl::opt<bool> stdio("stdio",
                              llvm::cl::desc("Use standard input and output, as it always does"));
    llvm::cl::opt<std::string> client("clientProcessId", llvm::cl::Hidden);
    // The other flags are for tests, or print something and end.
    std::optional<EditorRelay> relay;
    if (llvm::all_of(ArrayRef(argv, argc).drop_front(), [](StringRef flag) {
          flag = flag.ltrim('-');
          return flag == "stdio" || flag == "pretty" || flag.starts_with("log") ||
                 flag.starts_with("clientProcessId");
        }))
      relay.emplace();
    return failed(MlirLspServerMain(argc, argv, registry)) ? Failed : Succeeded;
  });
}
