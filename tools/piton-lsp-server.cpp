// MLIR's language server, with Piton's dialects.

#include "piton/Driver/Tool.h"

#include "mlir/Tools/mlir-lsp-server/MlirLspServerMain.h"

using namespace piton;

int main(int argc, char **argv) {
  return runTool(argv[0], [&] {
    dropLlvmOptions();
    DialectRegistry registry;
    registerDialects(registry);
    return failed(MlirLspServerMain(argc, argv, registry)) ? Failed : Succeeded;
  });
}
