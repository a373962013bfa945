// The file round the kernels: its header, the small functions that they use, and its layout.

#include "../Buffers.h"
#include "Printer.h"
#include "piton/Device/AscendC.h"
#include "piton/Dialect/ND/IR/NDDialect.h"

#include "clang/Format/Format.h"

namespace piton::device {

/// A file gets those that it mentions. Each may use only those that follow it.
static constexpr std::pair<StringLiteral, StringLiteral> kHelpers[] = {
    {"Handover", R"(// Makes the second pipe of an event wait for all that the first has been given.
template <HardEvent event>
__aicore__ inline void Handover() {
  event_t id = static_cast<event_t>(GetTPipePtr()->FetchEventID(event));
  SetFlag<event>(id);
  WaitFlag<event>(id);
})"},
    {"MinOf", "__aicore__ inline int64_t MinOf(int64_t a, int64_t b) { return a < b ? a : b; }"},
    {"MaxOf", "__aicore__ inline int64_t MaxOf(int64_t a, int64_t b) { return a > b ? a : b; }"},
    {"DivideUp", R"(__aicore__ inline int64_t DivideUp(int64_t a, int64_t b) {
  return a / b + (a % b != 0 && (a < 0) == (b < 0) ? 1 : 0);
})"},
    {"DivideDown", R"(__aicore__ inline int64_t DivideDown(int64_t a, int64_t b) {
  return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
})"},
    {"FloatMin",
     "__aicore__ inline float FloatMin(float a, float b) { return -FloatMax(-a, -b); }"},
    {"FloatMax", R"(// NaN wins, and -0 is less than +0.
__aicore__ inline float FloatMax(float a, float b) {
  return a != a || a > b || (a == b && BitCast<int32_t>(b) < 0) ? a : b;
})"},
    {"BitCast", R"(template <typename To, typename From>
__aicore__ inline To BitCast(From from) { return *reinterpret_cast<To *>(&from); })"},
    {"WithLength", R"(template <typename T>
__aicore__ inline LocalTensor<T> WithLength(LocalTensor<T> view, int64_t length) {
  view.SetSize(length);
  return view;
}

template <typename T>
__aicore__ inline GlobalTensor<T> WithLength(GlobalTensor<T> view, int64_t length) {
  view.SetGlobalBuffer(const_cast<__gm__ T *>(view.GetPhyAddr()), length);
  return view;
})"},
    {"GlobalAs", R"(template <typename To, typename From>
__aicore__ inline GlobalTensor<To> GlobalAs(const GlobalTensor<From> &view) {
  GlobalTensor<To> other;
  other.SetGlobalBuffer(reinterpret_cast<__gm__ To *>(const_cast<__gm__ From *>(view.GetPhyAddr())));
  return other;
})"},
    {"kInfinity", "constexpr float kInfinity = __builtin_inff();"},
};

/// How to launch the kernels, and with what.
static std::string commentOn(func::FuncOp host) {
  std::string text, comment = "// The host runs these kernels as follows.\n//\n";
  llvm::raw_string_ostream out(text);
  host.print(out,
             OpPrintingFlags().elideLargeElementsAttrs().enableDebugInfo(false).useLocalScope());
  for (StringRef line : llvm::split(StringRef(text).rtrim(), '\n'))
    comment += ("//   " + line + "\n").str();
  return comment;
}

static std::string formatted(const std::string &code) {
  clang::format::FormatStyle style = clang::format::getLLVMStyle();
  style.ColumnLimit = 100;
  style.IndentWidth = 4;
  style.ReflowComments = clang::format::FormatStyle::RCS_Never;
  style.BreakStringLiterals = false;
  style.AllowShortFunctionsOnASingleLine = clang::format::FormatStyle::SFS_None;
  style.BreakTemplateDeclarations = clang::format::FormatStyle::BTDS_Yes;
  style.AttributeMacros = {"__gm__", "__aicore__", "__global__"};
  clang::tooling::Range all(0, code.size());
  return llvm::cantFail(
      clang::tooling::applyAllReplacements(code, clang::format::reformat(style, code, all)));
}

static FailureOr<std::string> printKernels(ArrayRef<func::FuncOp> kernels, Names names) {
  names.take("kInfinity", "");
  auto kernelNames = llvm::map_to_vector(
      kernels, [&](func::FuncOp kernel) { return names.take(kernel.getName(), "kernel"); });
  std::string code;
  for (auto [kernel, name] : llvm::zip_equal(kernels, kernelNames)) {
    FailureOr<std::string> function = Printer(kernel, names).print(name);
    if (failed(function))
      return failure();
    code += *function + "\n";
  }
  for (auto [name, definition] : kHelpers)
    if (mentions(code, name))
      code = (definition + "\n\n" + code).str();
  return "#include \"kernel_operator.h\"\n\nusing namespace AscendC;\n\n" + code;
}

FailureOr<std::string> printAscendC(ModuleOp module) {
  SmallVector<func::FuncOp> kernels = kernelsIn(module);
  if (kernels.empty())
    return emitError(module.getLoc(),
                     "there is no kernel to write out; this program computes nothing");
  // A first draft shows which of the API's names the user's own must keep clear of.
  FailureOr<std::string> draft = printKernels(kernels, Names());
  if (failed(draft))
    return failure();
  std::string code = formatted(*printKernels(kernels, Names(draft)));
  for (auto host : module.getOps<func::FuncOp>())
    if (nd::usesTensors(host))
      code += "\n" + commentOn(host);
  return code;
}

} // namespace piton::device
