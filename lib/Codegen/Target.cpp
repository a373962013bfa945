// Describes a CPU, and records it in a module.

#include "piton/Codegen/Target.h"
#include "piton/Codegen/Passes.h"
#include "piton/Dialect/Piton/IR/PitonOps.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Config/Targets.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"

#include <mutex>

namespace piton {
#define GEN_PASS_DEF_SETTARGETPASS
#include "piton/Codegen/Passes.h.inc"
} // namespace piton

using namespace piton;

static llvm::Triple hostTriple() { return llvm::Triple(llvm::sys::getProcessTriple()); }

/// Null if this LLVM was built without it.
static const llvm::Target *backEnd(const llvm::Triple &triple) {
  static std::once_flag native, foreign;
  std::call_once(native,
                 [] { llvm::InitializeNativeTarget(), llvm::InitializeNativeTargetAsmPrinter(); });
  if (triple.getArch() != hostTriple().getArch())
    std::call_once(foreign, [] {
#define PITON_INITIALIZE(Name)                                                                     \
  LLVMInitialize##Name##TargetInfo(), LLVMInitialize##Name##Target(),                              \
      LLVMInitialize##Name##TargetMC(), LLVMInitialize##Name##AsmPrinter()
#if LLVM_HAS_AARCH64_TARGET
      PITON_INITIALIZE(AArch64);
#endif
#if LLVM_HAS_X86_TARGET
      PITON_INITIALIZE(X86);
#endif
    });
  std::string error;
  return llvm::TargetRegistry::lookupTarget(triple, error);
}

static std::unique_ptr<llvm::MCSubtargetInfo> subtarget(const llvm::Triple &triple, StringRef cpu,
                                                        StringRef features) {
  return std::unique_ptr<llvm::MCSubtargetInfo>(
      backEnd(triple)->createMCSubtargetInfo(triple, cpu, features));
}

/// Whether generated code may use an x86 feature. Virtual machines hide many of the others.
static bool isX86InstructionSet(StringRef feature) {
  constexpr std::array kPrefixes = {"avx",   "sse",    "ssse",  "fma", "f16c", "bmi",
                                    "lzcnt", "popcnt", "movbe", "xop", "tbm",  "gfni",
                                    "adx",   "egpr",   "ndd",   "ppx"};
  return llvm::any_of(kPrefixes, [&](StringRef prefix) { return feature.starts_with(prefix); });
}

/// In KiB. They go by the CPU's name, so that one name always gives the same code. LLVM's own
/// figures are the same for every x86 CPU.
static std::pair<int64_t, int64_t> cacheSizesOf(StringRef cpu) {
  return llvm::StringSwitch<std::pair<int64_t, int64_t>>(cpu)
      .Cases({"znver1", "znver2", "znver3", "x86-64-v3"}, {32, 512})
      .Cases({"znver4", "skylake-avx512", "cascadelake", "cooperlake", "x86-64-v4"}, {32, 1024})
      .Case("znver5", {48, 1024})
      .Cases({"icelake-client", "rocketlake"}, {48, 512})
      .Cases({"icelake-server", "tigerlake", "alderlake"}, {48, 1280})
      .Cases({"raptorlake", "meteorlake", "arrowlake", "sapphirerapids", "emeraldrapids",
              "graniterapids"},
             {48, 2048})
      .StartsWith("neoverse-", {64, 1024})
      .Default({32, 256});
}

static Target describe(const llvm::Triple &triple, StringRef cpu, StringRef features) {
  Target target{triple, cpu.str(), features.str()};
  auto [l1, l2] = cacheSizesOf(cpu);
  target.l1Bytes = l1 << 10;
  target.l2Bytes = l2 << 10;
  if (triple.isAArch64()) {
    target.vectorRegisters = 32;
    target.hasFma = target.hasHalfConversion = target.hasRounding = true;
  }
  if (!triple.isX86())
    return target;
  std::unique_ptr<llvm::MCSubtargetInfo> info = subtarget(triple, cpu, features);
  if (info->checkFeatures("+avx2"))
    target.vectorBits = 256;
  if (info->checkFeatures("+avx512bw,+avx512dq,+avx512vl")) {
    target.vectorBits = 512;
    target.vectorRegisters = 32;
    target.hasMaskRegisters = target.hasAvx512 = true;
  }
  // On Zen 5, a compare and a masked multiply take 1.5 cycles; with a blend instead, they take 1.
  target.prefersBlends = cpu == "znver5";
  target.hasFma = info->checkFeatures("+fma");
  target.hasHalfConversion = info->checkFeatures("+f16c");
  target.hasRounding = info->checkFeatures("+sse4.1");
  target.hasShortDot = true;
  target.hasByteDot = info->checkFeatures(target.hasAvx512 ? "+avx512vnni" : "+avxvnni");
  target.hasBf16Dot = target.hasAvx512 && info->checkFeatures("+avx512bf16");
  return target;
}

/// Its features are those in which this machine differs from its CPU's name.
static Target host() {
  StringRef cpu = llvm::sys::getHostCPUName();
  llvm::StringMap<bool> present = llvm::sys::getHostCPUFeatures();
  std::vector<std::string> features;
  // What is absent comes first, since removing a feature also removes those built on it.
  for (bool isPresent : {false, true}) {
    std::unique_ptr<llvm::MCSubtargetInfo> soFar =
        subtarget(hostTriple(), cpu, llvm::join(features, ","));
    for (const llvm::SubtargetFeatureKV &feature : soFar->getAllProcessorFeatures())
      if (present.contains(feature.Key) && present[feature.Key] == isPresent &&
          soFar->hasFeature(feature.Value) != isPresent)
        features.push_back((isPresent ? "+" : "-") + std::string(feature.Key));
  }
  return describe(hostTriple(), cpu, llvm::join(features, ","));
}

bool Target::isForeign() const { return triple.getArch() != hostTriple().getArch(); }

llvm::Expected<Target> Target::named(StringRef cpu, StringRef system) {
  llvm::Triple triple =
      system.empty() ? hostTriple() : llvm::Triple(llvm::Triple::normalize(system));
  bool isKnown =
      triple.getArch() == llvm::Triple::x86_64 || triple.getArch() == llvm::Triple::aarch64;
  if (!system.empty() && (!isKnown || !triple.isOSLinux() || triple.isX32() || !backEnd(triple)))
    return llvm::createStringError("cannot compile for '" + system +
                                   "': use x86_64-linux-gnu or aarch64-linux-gnu");
  bool isForeign = triple.getArch() != hostTriple().getArch();
  if (!isForeign && ((cpu.empty() && system.empty()) || cpu == "host" || cpu == "native"))
    return host();
  StringRef baseline = Target{triple, "", ""}.baseline();
  cpu = cpu.empty() ? baseline : cpu;
  if (!subtarget(triple, "", "")->isCPUStringValid(cpu) ||
      (triple.isX86() && !subtarget(triple, cpu, "")->checkFeatures("+64bit")))
    return llvm::createStringError(
        "unknown CPU '" + cpu + "': use an LLVM name for a 64-bit " + triple.getArchName() +
        " CPU, such as " +
        (isForeign ? baseline.str() : llvm::sys::getHostCPUName().str() + " for this machine"));
  return describe(isForeign ? triple : hostTriple(), cpu, "");
}

/// Such as "znver2,-sha" or "generic on aarch64-unknown-linux-gnu".
static std::string spelling(const Target &target) {
  return target.cpu + (target.features.empty() ? "" : "," + target.features) +
         (target.isForeign() ? " on " + target.triple.str() : "");
}

static llvm::Expected<Target> fromSpelling(StringRef text) {
  auto [processor, system] = text.split(" on ");
  auto [cpu, features] = processor.split(',');
  llvm::Expected<Target> target = Target::named(cpu, system);
  if (!target || features.empty())
    return target;
  return describe(target->triple, cpu, features);
}

Target Target::of(Operation *op) {
  auto module = isa<ModuleOp>(op) ? cast<ModuleOp>(op) : op->getParentOfType<ModuleOp>();
  if (auto name = module->getAttrOfType<StringAttr>(kTargetAttr))
    if (std::optional<Target> target = llvm::expectedToOptional(fromSpelling(name)))
      return *target;
  Target target = host();
  module->setAttr(kTargetAttr, StringAttr::get(op->getContext(), spelling(target)));
  return target;
}

LogicalResult Target::attachTo(ModuleOp module) const {
  auto recorded = module->getAttrOfType<StringAttr>(kTargetAttr);
  if (recorded && recorded != spelling(*this))
    return emitError(module.getLoc())
           << "this program was lowered for the CPU '" << recorded.getValue() << "', not for '"
           << spelling(*this) << "'; name the same CPU in both steps";
  module->setAttr(kTargetAttr, StringAttr::get(module.getContext(), spelling(*this)));
  return success();
}

std::unique_ptr<llvm::TargetMachine> Target::createMachine(llvm::CodeGenOptLevel level) const {
  return std::unique_ptr<llvm::TargetMachine>(backEnd(triple)->createTargetMachine(
      triple, cpu, features, llvm::TargetOptions(), llvm::Reloc::PIC_, std::nullopt, level));
}

std::vector<std::string> Target::instructionSets() const {
  std::vector<std::string> names;
  for (const llvm::SubtargetFeatureKV &feature :
       subtarget(triple, cpu, features)->getEnabledProcessorFeatures())
    if (!triple.isX86() || isX86InstructionSet(feature.Key))
      names.emplace_back(feature.Key);
  return names;
}

llvm::Error Target::checkHostCanRun() const {
  if (isForeign())
    return llvm::createStringError("this machine cannot run code for " + triple.getArchName());
  llvm::StringMap<bool> present = llvm::sys::getHostCPUFeatures();
  std::vector<std::string> missing = instructionSets();
  std::erase_if(missing,
                [&](const std::string &name) { return !present.contains(name) || present[name]; });
  if (missing.empty())
    return llvm::Error::success();
  return llvm::createStringError(
      "this machine cannot run code for the CPU '" + cpu + "': it lacks " +
      llvm::join(missing, ", ") +
      "; compile the source for a CPU that it can run, or look at the code with piton-compile");
}

namespace {

struct SetTarget : piton::impl::SetTargetPassBase<SetTarget> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    auto recorded = module->getAttrOfType<StringAttr>(kTargetAttr);
    llvm::Expected<Target> target = cpu.empty() && triple.empty() && recorded
                                        ? fromSpelling(recorded)
                                        : Target::named(cpu, triple);
    if (!target)
      emitError(module.getLoc()) << llvm::toString(target.takeError());
    else if (succeeded(target->attachTo(module)))
      return;
    signalPassFailure();
  }
};

} // namespace
