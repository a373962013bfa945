#ifndef PITON_BASE_TD
#define PITON_BASE_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"

def Piton_Dialect : Dialect {
  let name = "piton";
  let cppNamespace = "::piton";
  let summary = "Fused kernels, loops over lanes, raw buffers and guards: what the compiler optimises";
  let description = [{
    Front ends lower to this dialect, and the back end fuses, tiles and vectorizes it. It is the
    compiler's own: its ops are trusted, and may change between releases. Sizes, offsets and strides
    are `i64` bytes.

    The dialect also owns `piton.out`, which marks a memref argument as an output.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::math::MathDialect", "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect", "::mlir::tensor::TensorDialect", "::mlir::vector::VectorDialect"
  ];
  let useDefaultTypePrinterParser = 1;
  let useDefaultAttributePrinterParser = 1;
  let hasConstantMaterializer = 1;
  let hasOperationAttrVerify = 1;
  let hasRegionArgAttrVerify = 1;
  let hasRegionResultAttrVerify = 1;
  let extraClassDeclaration = [{
    // Each family of ops has a header of its own, to keep the build quick.
    void addKernelOps();
    void addTensorOps();
    void addTileOps();
  }];
}

def Piton_Buffer : TypeDef<Piton_Dialect, "Buffer"> {
  let mnemonic = "buffer";
  let summary = "the start of some bytes";
}

def Piton_Stack : TypeDef<Piton_Dialect, "Stack"> {
  let mnemonic = "stack";
  let summary = "the tensors that a loop saved for its gradient";
  let parameters = (ins "::mlir::Type":$entryType);
  let assemblyFormat = "`<` $entryType `>`";
}

class Piton_Op<string mnemonic, list<Trait> traits = []> : Op<Piton_Dialect, mnemonic, traits>;

#endif // PITON_BASE_TD
