// Large constants reach the code as blocks of bytes.

#include "Weights.h"
#include "piton/Dialect/Piton/IR/PitonOps.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/IR/Constants.h"

using namespace piton;

/// On a lowered module: for each global that was left out, the name of its resource.
static constexpr StringLiteral kWeightsAttr = "piton.weights";

static void declare(LLVM::GlobalOp global) {
  global.removeValueAttr();
  global.setLinkage(LLVM::Linkage::External);
  global.setDsoLocal(false);
}

SmallVector<Weight> piton::detachWeights(ModuleOp lowered) {
  constexpr size_t kFewestBytes = 64 << 10;
  SmallVector<Weight> weights;
  for (auto global : lowered.getOps<LLVM::GlobalOp>()) {
    ArrayRef<char> bytes;
    if (auto resource = dyn_cast_if_present<DenseResourceElementsAttr>(global.getValueAttr()))
      bytes = resource.getData();
    else if (auto dense = dyn_cast_if_present<DenseIntOrFPElementsAttr>(global.getValueAttr());
             dense && !dense.getElementType().isInteger(1) &&
             dense.getRawData().size() >= kFewestBytes)
      bytes = dense.getRawData();
    if (bytes.empty())
      continue;
    weights.push_back({global.getSymName().str(), bytes});
    declare(global);
  }
  return weights;
}

void piton::embedWeights(llvm::Module &module, ArrayRef<Weight> weights) {
  // Past this, code could no longer reach the data that follows by a 32-bit offset.
  constexpr size_t kMostNearBytes = size_t{1} << 30;
  size_t total = 0;
  for (const Weight &weight : weights) {
    llvm::GlobalVariable *global = module.getNamedGlobal(weight.symbol);
    global->replaceInitializer(llvm::ConstantDataArray::getString(
        module.getContext(), StringRef(weight.bytes.data(), weight.bytes.size()),
        /*AddNull=*/false));
    global->setLinkage(llvm::GlobalValue::PrivateLinkage);
    total += weight.bytes.size();
    if (total > kMostNearBytes)
      global->setCodeModel(llvm::CodeModel::Large);
  }
}

void piton::leaveResourcesOut(ModuleOp lowered) {
  Builder builder(lowered);
  NamedAttrList resources;
  for (auto global : lowered.getOps<LLVM::GlobalOp>()) {
    auto resource = dyn_cast_if_present<DenseResourceElementsAttr>(global.getValueAttr());
    if (!resource)
      continue;
    resources.append(global.getSymNameAttr(),
                     builder.getStringAttr(resource.getRawHandle().getKey()));
    declare(global);
  }
  if (!resources.empty())
    lowered->setAttr(kWeightsAttr, resources.getDictionary(lowered.getContext()));
}

SmallVector<LoadedCode::Data> piton::takeResources(ModuleOp lowered) {
  SmallVector<LoadedCode::Data> all;
  auto resources = lowered->getAttrOfType<DictionaryAttr>(kWeightsAttr);
  DialectResourceBlobManager &blobs =
      DenseResourceElementsHandle::getManagerInterface(lowered.getContext()).getBlobManager();
  DenseMap<Attribute, std::shared_ptr<llvm::MemoryBuffer>> taken;
  for (NamedAttribute global : resources ? resources.getValue() : ArrayRef<NamedAttribute>()) {
    std::shared_ptr<llvm::MemoryBuffer> &bytes = taken[global.getValue()];
    if (!bytes) {
      DialectResourceBlobManager::BlobEntry *entry =
          blobs.lookup(cast<StringAttr>(global.getValue()));
      ArrayRef<char> data = entry->getBlob()->getData();
      auto aligned = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(
          data.size(), "", llvm::Align(abi::kBufferAlignment));
      llvm::copy(data, aligned->getBufferStart());
      bytes = std::move(aligned);
      // One at a time, so that there are never two copies of them all.
      entry->setBlob({});
    }
    all.push_back({global.getName().str(), bytes});
  }
  return all;
}
