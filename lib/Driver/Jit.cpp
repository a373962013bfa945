// Links compiled code into this process.

#include "piton/Driver/Backend.h"
#include "piton/Runtime/Launcher.h"

#include "llvm/ExecutionEngine/JITEventListener.h"
#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/ExecutionEngine/Orc/RTDyldObjectLinkingLayer.h"
#include "llvm/ExecutionEngine/SectionMemoryManager.h"

using namespace piton;
namespace orc = llvm::orc;

namespace {
/// Maps all of an object at once, since code reaches its data by 32-bit offsets.
class OneMapping : public llvm::SectionMemoryManager {
public:
  explicit OneMapping(const llvm::MemoryBuffer &object)
      : SectionMemoryManager(nullptr, /*ReserveAlloc=*/true),
        addressTableBound(object.getBufferSize()) {}

  // LLVM's sizes leave out the table of the called functions' addresses. Mapped by itself, that
  // table may land more than 2 GB away.
  void reserveAllocationSpace(uintptr_t code, llvm::Align codeAlign, uintptr_t constants,
                              llvm::Align constantsAlign, uintptr_t data,
                              llvm::Align dataAlign) override {
    SectionMemoryManager::reserveAllocationSpace(code, codeAlign, constants, constantsAlign,
                                                 data + addressTableBound, dataAlign);
  }

private:
  uintptr_t addressTableBound;
};
} // namespace

LoadedCode::LoadedCode(std::unique_ptr<orc::LLJIT> jit, Data data)
    : data(std::move(data)), jit(std::move(jit)) {}
LoadedCode::LoadedCode(LoadedCode &&) noexcept = default;
LoadedCode &LoadedCode::operator=(LoadedCode &&) noexcept = default;
LoadedCode::~LoadedCode() = default;

llvm::Expected<LoadedCode> LoadedCode::load(StringRef object, Data data, bool tellPerf) {
  auto createLinker = [tellPerf](orc::ExecutionSession &session) {
    auto linker = std::make_unique<orc::RTDyldObjectLinkingLayer>(
        session,
        [](const llvm::MemoryBuffer &object) { return std::make_unique<OneMapping>(object); });
    linker->registerJITEventListener(*llvm::JITEventListener::createGDBRegistrationListener());
    if (llvm::JITEventListener *perf =
            tellPerf ? llvm::JITEventListener::createPerfJITEventListener() : nullptr)
      linker->registerJITEventListener(*perf);
    return llvm::Expected<std::unique_ptr<orc::ObjectLayer>>(std::move(linker));
  };
  auto jit = orc::LLJITBuilder()
                 .setObjectLinkingLayerCreator(createLinker)
                 .setPlatformSetUp(orc::setUpInactivePlatform)
                 .create();
  if (!jit)
    return jit.takeError();

  orc::SymbolMap symbols;
  for (const runtime::Symbol &symbol : runtime::runtimeSymbols())
    symbols[(*jit)->mangleAndIntern(symbol.name)] = {orc::ExecutorAddr::fromPtr(symbol.function),
                                                     llvm::JITSymbolFlags::Callable};
  for (const auto &[symbol, offset] : data.offsets)
    symbols[(*jit)->mangleAndIntern(symbol)] = {
        orc::ExecutorAddr::fromPtr(data.bytes->getBufferStart() + offset),
        llvm::JITSymbolFlags::None};
  if (llvm::Error error =
          (*jit)->getMainJITDylib().define(orc::absoluteSymbols(std::move(symbols))))
    return error;
  if (llvm::Error error = (*jit)->addObjectFile(llvm::MemoryBuffer::getMemBufferCopy(object)))
    return error;
  return LoadedCode(std::move(*jit), std::move(data));
}

llvm::Expected<abi::Entry> LoadedCode::lookup(StringRef symbol) {
  llvm::Expected<orc::ExecutorAddr> address = jit->lookup(symbol);
  if (!address)
    return address.takeError();
  return address->toPtr<abi::Entry>();
}
