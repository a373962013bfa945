// Large constants reach the code as blocks of bytes.

#include "Weights.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/IR/Constants.h"

#include <sys/mman.h>

using namespace piton;

/// On a lowered module: for each global that was left out, its resource's name, or else its bytes.
static constexpr StringLiteral kLeftOutAttr = "piton.left_out";
/// A smaller global is an ordinary one.
static constexpr int64_t kFewestBytes = 64 << 10;

/// Or 0, if it has contents.
static int64_t uninitializedBytesOf(LLVM::GlobalOp global) {
  Block *initializer = global.getInitializerBlock();
  auto bytes = dyn_cast<LLVM::LLVMArrayType>(global.getType());
  bool isUninitialized = initializer && bytes && bytes.getElementType().isInteger(8) &&
                         initializer->back().getOperand(0).getDefiningOp<LLVM::UndefOp>();
  return isUninitialized ? static_cast<int64_t>(bytes.getNumElements()) : 0;
}

static ArrayRef<char> bytesIn(Attribute contents) {
  if (auto resource = dyn_cast_if_present<DenseResourceElementsAttr>(contents))
    return resource.getData();
  auto dense = dyn_cast_if_present<DenseIntOrFPElementsAttr>(contents);
  return dense && !dense.getElementType().isInteger(1) ? dense.getRawData() : ArrayRef<char>();
}

static void declare(LLVM::GlobalOp global) {
  global.removeValueAttr();
  global.getInitializerRegion().getBlocks().clear();
  global.setLinkage(LLVM::Linkage::External);
  global.setDsoLocal(false);
}

//===--- In the object file ---===//

SmallVector<Weight> piton::detachWeights(ModuleOp lowered) {
  SmallVector<Weight> weights;
  for (auto global : lowered.getOps<LLVM::GlobalOp>()) {
    ArrayRef<char> bytes = bytesIn(global.getValueAttr());
    int64_t size = std::ssize(bytes) + uninitializedBytesOf(global);
    if (size < kFewestBytes && !isa_and_present<DenseResourceElementsAttr>(global.getValueAttr()))
      continue;
    weights.push_back({global.getSymName().str(), size, bytes});
    declare(global);
  }
  return weights;
}

void piton::embedWeights(llvm::Module &module, ArrayRef<Weight> weights) {
  // Past this, code could no longer reach the data that follows by a 32-bit offset.
  constexpr int64_t kMostNearBytes = int64_t{1} << 30;
  int64_t total = 0;
  for (const Weight &weight : weights) {
    llvm::GlobalVariable *global = module.getNamedGlobal(weight.symbol);
    if (!global)
      continue;
    llvm::Type *byte = llvm::Type::getInt8Ty(module.getContext());
    global->replaceInitializer(
        weight.contents.empty()
            ? llvm::ConstantAggregateZero::get(llvm::ArrayType::get(byte, weight.size))
            : llvm::ConstantDataArray::getRaw({weight.contents.data(), weight.contents.size()},
                                              weight.size, byte));
    global->setLinkage(llvm::GlobalValue::PrivateLinkage);
    total += weight.size;
    if (total > kMostNearBytes)
      global->setCodeModel(llvm::CodeModel::Large);
  }
}

//===--- Beside it ---===//

void piton::leaveResourcesOut(ModuleOp lowered) {
  Builder builder(lowered);
  SmallVector<Attribute> resources, uninitialized;
  for (auto global : lowered.getOps<LLVM::GlobalOp>()) {
    if (auto resource = dyn_cast_if_present<DenseResourceElementsAttr>(global.getValueAttr()))
      resources.push_back(builder.getArrayAttr(
          {global.getSymNameAttr(), builder.getStringAttr(resource.getRawHandle().getKey())}));
    else if (int64_t bytes = uninitializedBytesOf(global); bytes >= kFewestBytes)
      uninitialized.push_back(
          builder.getArrayAttr({global.getSymNameAttr(), builder.getI64IntegerAttr(bytes)}));
    else
      continue;
    declare(global);
  }
  // Kept apart, since the pages of most resources are given back during the first call.
  resources.append(uninitialized);
  lowered->setAttr(kLeftOutAttr, builder.getArrayAttr(resources));
}

/// Each call streams through all the weights, so they lie in huge pages if there are enough.
static std::unique_ptr<llvm::WritableMemoryBuffer> allocate(size_t bytes) {
  constexpr size_t kHugePage = 2 << 20;
  auto memory = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(
      bytes, "weights", llvm::Align(bytes < kHugePage ? abi::kBufferAlignment : kHugePage));
  if (memory && bytes >= kHugePage)
    madvise(memory->getBufferStart(), llvm::alignDown(bytes, kHugePage), MADV_HUGEPAGE);
  return memory;
}

llvm::Expected<LoadedCode::Data> piton::takeResources(ModuleOp lowered) {
  DialectResourceBlobManager &blobs =
      DenseResourceElementsHandle::getManagerInterface(lowered.getContext()).getBlobManager();
  SmallVector<DialectResourceBlobManager::BlobEntry *> sources;
  DenseMap<DialectResourceBlobManager::BlobEntry *, int64_t> uses;
  LoadedCode::Data data;
  size_t total = 0;
  for (auto record : cast<ArrayAttr>(lowered->removeAttr(kLeftOutAttr)).getAsRange<ArrayAttr>()) {
    data.offsets.emplace_back(cast<StringAttr>(record[0]).str(), total);
    auto key = dyn_cast<StringAttr>(record[1]);
    if (key)
      ++uses[sources.emplace_back(blobs.lookup(key))];
    total += llvm::alignTo(key ? sources.back()->getBlob()->getData().size()
                               : cast<IntegerAttr>(record[1]).getInt(),
                           abi::kBufferAlignment);
  }
  std::unique_ptr<llvm::WritableMemoryBuffer> memory = allocate(total);
  if (!memory)
    return llvm::createStringError("there is no memory for " + Twine(total) + " bytes of weights");
  for (auto [source, place] : llvm::zip_first(sources, data.offsets)) {
    llvm::copy(source->getBlob()->getData(), memory->getBufferStart() + place.second);
    // One at a time, so that there are never two copies of them all.
    if (--uses[source] == 0)
      source->setBlob({});
  }
  data.bytes = std::move(memory);
  return data;
}
