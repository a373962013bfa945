// libFuzzer targets for the parsers that Piton has of its own. PITON_FUZZ names the one to run.

#include "piton/Conversion/Passes.h"
#include "piton/Dialect/LT/IR/LTDialect.h"
#include "piton/Dialect/ND/IR/NDDialect.h"
#include "piton/Host/Array.h"
#include "piton/Runtime/Format.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <sys/mman.h>
#include <unistd.h>

using namespace piton;

/// A context keeps every string that it has seen, so it is replaced now and then.
static MLIRContext &context() {
  static std::unique_ptr<MLIRContext> current;
  static int uses = 0;
  if (uses++ % 2000 == 0) {
    current = std::make_unique<MLIRContext>(MLIRContext::Threading::DISABLED);
    current->loadDialect<func::FuncDialect, lt::LtDialect, nd::NdDialect>();
    current->getDiagEngine().registerHandler([](Diagnostic &) {});
  }
  return *current;
}

static void use(llvm::Expected<Array> array) {
  if (!array)
    return llvm::consumeError(array.takeError());
  if (array->size() > 4096)
    return;
  printArray(*array, llvm::nulls());
  writeNpy(*array, llvm::nulls());
  if (describeMismatch(*array, *array, {}))
    std::abort();
}

static void fuzzNpy(StringRef bytes) {
  static int file = memfd_create("input", 0);
  if (ftruncate(file, 0) == 0 && pwrite(file, bytes.data(), bytes.size(), 0) >= 0)
    use(readNpy("/proc/self/fd/" + std::to_string(file), &context()));
}

static void fuzzLiteral(StringRef text) {
  // Filling a large array takes long, and is no fault.
  if (llvm::count_if(text.split('=').first, llvm::isDigit) <= 7 &&
      !text.ends_with_insensitive(".npy"))
    use(readValue(text, 0, &context()));
}

static void fuzzFormat(StringRef text) {
  for (const runtime::Conversion &conversion : runtime::parseFormat(text).conversions)
    for (int64_t bits : {int64_t{0}, int64_t{-1}, INT64_MIN, int64_t{0x7FEFFFFFFFFFFFFF}})
      llvm::nulls() << conversion.apply(bits, 64) << conversion.apply(bits, 8);
}

/// What is accepted must print as something that is accepted again, and must decompose soundly.
static void fuzzSyntax(StringRef text) {
  ParserConfig config(&context());
  std::string terminated = text.str();
  OwningOpRef<ModuleOp> module = isBytecode(llvm::MemoryBufferRef(text, ""))
                                     ? nullptr
                                     : parseSourceString<ModuleOp>(terminated, config);
  // What a pass has marked is trusted.
  if (!module || !(*module)->getAttrs().empty())
    return;
  std::string printed;
  llvm::raw_string_ostream(printed) << *module;
  PassManager passes(module->getContext());
  passes.enableVerifier(false);
  passes.addPass(createDecomposeNDPass());
  if (!parseSourceString<ModuleOp>(printed, config) ||
      (succeeded(passes.run(*module)) && failed(verify(*module))))
    std::abort();
}

/// Puts the text, in quotes, into an op for each result rank and operand list.
static void fuzzAttribute(StringRef op, StringRef name, StringRef text,
                          ArrayRef<std::pair<StringRef, StringRef>> operands) {
  if (text.size() < 2)
    return;
  auto [values, types] = operands[static_cast<uint8_t>(text[0]) % operands.size()];
  std::string result = "tensor<", source;
  for (int axis = static_cast<uint8_t>(text[1]) % 6; axis > 0; --axis)
    result += "?x";
  llvm::raw_string_ostream out(source);
  out << "func.func @f(%x: tensor<3x?x3xf32>, %y: tensor<?x3xf32>, %i: tensor<i64>) {\n%r = " << op
      << ' ' << values << " {" << name << " = \"";
  llvm::printEscapedString(text.drop_front(2), out);
  out << "\"} : (" << types << ") -> " << result << "f32>\nreturn\n}";
  fuzzSyntax(source);
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name.
extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  static const StringRef target = std::getenv("PITON_FUZZ") ? std::getenv("PITON_FUZZ") : "syntax";
  StringRef input(data, size);
  if (target == "npy")
    fuzzNpy(input);
  else if (target == "literal")
    fuzzLiteral(input);
  else if (target == "format")
    fuzzFormat(input);
  else if (target == "index")
    fuzzAttribute("nd.strided_slice", "index", input,
                  {{"%x", "tensor<3x?x3xf32>"},
                   {"%y, %i", "tensor<?x3xf32>, tensor<i64>"},
                   {"%x, %i, %i", "tensor<3x?x3xf32>, tensor<i64>, tensor<i64>"}});
  else if (target == "einsum")
    fuzzAttribute("nd.einsum", "equation", input,
                  {{"%x", "tensor<3x?x3xf32>"},
                   {"%x, %y", "tensor<3x?x3xf32>, tensor<?x3xf32>"},
                   {"%y, %x, %y", "tensor<?x3xf32>, tensor<3x?x3xf32>, tensor<?x3xf32>"}});
  else
    fuzzSyntax(input);
  return 0;
}

/// The packaged LLVM is not instrumented, so it never unpoisons what its headers poison here.
extern "C" const char *
__asan_default_options() { // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)
  return "allow_user_poisoning=0:detect_container_overflow=0:allocator_may_return_null=1";
}
