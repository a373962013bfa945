// Large constants reach the code as blocks of bytes.

#include "Weights.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/IR/Constants.h"

#include <sys/mman.h>

using namespace piton;

/// On a lowered module: for each global that was left out, its name, its resource's, and perhaps
/// the layout of its panels.
static constexpr StringLiteral kLeftOutAttr = "piton.left_out";

void Weight::copyTo(char *bytes) const {
  if (layout)
    layout->pack(contents.data(), bytes);
  else
    llvm::copy(contents, bytes);
}

static SmallVector<ArrayAttr> takeRecords(ModuleOp lowered, StringRef name) {
  auto records = dyn_cast_if_present<ArrayAttr>(lowered->removeAttr(name));
  return records ? llvm::to_vector(records.getAsRange<ArrayAttr>()) : SmallVector<ArrayAttr>();
}

static Weight weightOf(ArrayAttr record, ArrayRef<char> contents) {
  return {cast<StringAttr>(record[0]).str(), contents,
          record.size() > 2 ? std::optional(PanelLayout::from(cast<DenseI64ArrayAttr>(record[2])))
                            : std::nullopt};
}

static ArrayRef<char> bytesIn(Attribute contents) {
  if (auto resource = dyn_cast_if_present<DenseResourceElementsAttr>(contents))
    return resource.getData();
  auto dense = dyn_cast_if_present<DenseIntOrFPElementsAttr>(contents);
  return dense && !dense.getElementType().isInteger(1) ? dense.getRawData() : ArrayRef<char>();
}

static void declare(LLVM::GlobalOp global) {
  global.removeValueAttr();
  global.setLinkage(LLVM::Linkage::External);
  global.setDsoLocal(false);
}

//===--- In the object file ---===//

SmallVector<Weight> piton::detachWeights(ModuleOp lowered) {
  constexpr size_t kFewestBytes = 64 << 10;
  SmallVector<Weight> weights;
  for (ArrayAttr record : takeRecords(lowered, kPanelsAttr))
    weights.push_back(weightOf(record, bytesIn(record[1])));
  for (auto global : lowered.getOps<LLVM::GlobalOp>()) {
    ArrayRef<char> bytes = bytesIn(global.getValueAttr());
    if (bytes.size() < kFewestBytes &&
        !isa_and_present<DenseResourceElementsAttr>(global.getValueAttr()))
      continue;
    weights.push_back({global.getSymName().str(), bytes, std::nullopt});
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
    std::string bytes(weight.size(), '\0');
    weight.copyTo(bytes.data());
    global->replaceInitializer(
        llvm::ConstantDataArray::getString(module.getContext(), bytes, /*AddNull=*/false));
    global->setLinkage(llvm::GlobalValue::PrivateLinkage);
    total += weight.size();
    if (total > kMostNearBytes)
      global->setCodeModel(llvm::CodeModel::Large);
  }
}

//===--- Beside it ---===//

void piton::leaveResourcesOut(ModuleOp lowered) {
  Builder builder(lowered);
  SmallVector<Attribute> leftOut, kept;
  auto keyOf = [&](Attribute contents) -> Attribute {
    auto resource = dyn_cast_if_present<DenseResourceElementsAttr>(contents);
    return resource ? builder.getStringAttr(resource.getRawHandle().getKey()) : nullptr;
  };
  for (ArrayAttr record : takeRecords(lowered, kPanelsAttr)) {
    if (Attribute key = keyOf(record[1]))
      leftOut.push_back(builder.getArrayAttr({record[0], key, record[2]}));
    else
      kept.push_back(record);
  }
  for (auto global : lowered.getOps<LLVM::GlobalOp>()) {
    if (Attribute key = keyOf(global.getValueAttr())) {
      leftOut.push_back(builder.getArrayAttr({global.getSymNameAttr(), key}));
      declare(global);
    }
  }
  lowered->setAttr(kPanelsAttr, builder.getArrayAttr(kept));
  lowered->setAttr(kLeftOutAttr, builder.getArrayAttr(leftOut));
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
  SmallVector<Weight> weights;
  SmallVector<DialectResourceBlobManager::BlobEntry *> sources;
  DenseMap<DialectResourceBlobManager::BlobEntry *, int64_t> uses;
  LoadedCode::Data data;
  size_t total = 0;
  for (ArrayAttr record : takeRecords(lowered, kLeftOutAttr)) {
    ++uses[sources.emplace_back(blobs.lookup(cast<StringAttr>(record[1])))];
    const Weight &weight =
        weights.emplace_back(weightOf(record, sources.back()->getBlob()->getData()));
    data.offsets.emplace_back(weight.symbol, total);
    total += llvm::alignTo(weight.size(), abi::kBufferAlignment);
  }
  std::unique_ptr<llvm::WritableMemoryBuffer> memory = allocate(total);
  if (!memory)
    return llvm::createStringError("there is no memory for " + Twine(total) + " bytes of weights");
  for (auto [weight, source, place] : llvm::zip_equal(weights, sources, data.offsets)) {
    weight.copyTo(memory->getBufferStart() + place.second);
    // One at a time, so that there are never two copies of them all.
    if (--uses[source] == 0)
      source->setBlob({});
  }
  data.bytes = std::move(memory);
  return data;
}
