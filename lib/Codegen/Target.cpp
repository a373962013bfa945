// Describes a CPU, and records it in a module.

#include "piton/Codegen/Target.h"
#include "piton/Codegen/Passes.h"
#include "piton/Dialect/Piton/IR/PitonOps.h"

#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"

namespace piton {
#define GEN_PASS_DEF_SETTARGETPASS
#include "piton/Codegen/Passes.h.inc"
} // namespace piton

using namespace piton;

static llvm::Triple hostTriple() { return llvm::Triple(llvm::sys::getProcessTriple()); }

static const llvm::Target &backEnd() {
  static const llvm::Target *found = [] {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    std::string error;
    return llvm::TargetRegistry::lookupTarget(hostTriple(), error);
  }();
  return *found;
}

static std::unique_ptr<llvm::MCSubtargetInfo> subtarget(StringRef cpu, StringRef features) {
  return std::unique_ptr<llvm::MCSubtargetInfo>(
      backEnd().createMCSubtargetInfo(hostTriple(), cpu, features));
}

/// Whether generated code may use an x86 feature. Virtual machines hide many of the others.
static bool isInstructionSet(StringRef feature) {
  constexpr std::array kPrefixes = {"avx",   "sse",    "ssse",  "fma", "f16c", "bmi",
                                    "lzcnt", "popcnt", "movbe", "xop", "tbm",  "gfni",
                                    "adx",   "egpr",   "ndd",   "ppx"};
  return !hostTriple().isX86() ||
         llvm::any_of(kPrefixes, [&](StringRef prefix) { return feature.starts_with(prefix); });
}

static Target describe(StringRef cpu, StringRef features) {
  Target target{cpu.str(), features.str()};
  if (hostTriple().isAArch64()) {
    target.vectorRegisters = 32;
    target.hasFma = target.hasHalfConversion = target.hasRounding = true;
  }
  if (!hostTriple().isX86())
    return target;
  std::unique_ptr<llvm::MCSubtargetInfo> info = subtarget(cpu, features);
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
  return target;
}

static Target host() {
  std::vector<std::string> features;
  for (const auto &[name, isPresent] : llvm::sys::getHostCPUFeatures())
    features.push_back((isPresent ? "+" : "-") + name.str());
  // What is absent comes first, since removing a feature also removes those built on it.
  llvm::sort(features, std::greater());
  return describe(llvm::sys::getHostCPUName(), llvm::join(features, ","));
}

llvm::Expected<Target> Target::named(StringRef cpu) {
  if (cpu.empty() || cpu == "host" || cpu == "native")
    return host();
  if (!subtarget("", "")->isCPUStringValid(cpu) ||
      (hostTriple().isX86() && !subtarget(cpu, "")->checkFeatures("+64bit")))
    return llvm::createStringError("unknown CPU '" + cpu + "': use an LLVM name for a 64-bit " +
                                   hostTriple().getArchName() + " CPU, such as " +
                                   llvm::sys::getHostCPUName() + " for this machine");
  return describe(cpu, "");
}

/// The attribute is the CPU's name, or "host".
static StringRef spelling(const Target &target) {
  return target.features.empty() ? StringRef(target.cpu) : "host";
}

Target Target::of(Operation *op) {
  auto module = isa<ModuleOp>(op) ? cast<ModuleOp>(op) : op->getParentOfType<ModuleOp>();
  if (auto name = module->getAttrOfType<StringAttr>(kTargetAttr))
    if (std::optional<Target> target = llvm::expectedToOptional(named(name)))
      return *target;
  module->setAttr(kTargetAttr, StringAttr::get(op->getContext(), "host"));
  return host();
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
  return std::unique_ptr<llvm::TargetMachine>(backEnd().createTargetMachine(
      hostTriple(), cpu, features, llvm::TargetOptions(), llvm::Reloc::PIC_, std::nullopt, level));
}

llvm::Error Target::checkHostCanRun() const {
  std::vector<std::string> missing;
  llvm::StringMap<bool> present = llvm::sys::getHostCPUFeatures();
  for (const llvm::SubtargetFeatureKV &feature :
       subtarget(cpu, features)->getEnabledProcessorFeatures())
    if (present.contains(feature.Key) && !present[feature.Key] && isInstructionSet(feature.Key))
      missing.emplace_back(feature.Key);
  if (missing.empty())
    return llvm::Error::success();
  return llvm::createStringError("this machine cannot run code for the CPU '" + cpu +
                                 "': it lacks " + llvm::join(missing, ", ") +
                                 "; leave out --cpu, or look at the code with piton-compile");
}

namespace {

struct SetTarget : piton::impl::SetTargetPassBase<SetTarget> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    auto recorded = module->getAttrOfType<StringAttr>(kTargetAttr);
    llvm::Expected<Target> target =
        Target::named(cpu.empty() && recorded ? recorded.getValue() : StringRef(cpu));
    if (!target)
      emitError(module.getLoc()) << llvm::toString(target.takeError());
    else if (succeeded(target->attachTo(module)))
      return;
    signalPassFailure();
  }
};

} // namespace
