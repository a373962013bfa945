// Reads a source file as people save it, and refuses what is too large to parse.

#include "piton/Driver/Source.h"
#include "piton/Driver/Tool.h"
#include "piton/Frontend/AscendC/Frontend.h"
#include "piton/Host/InputFiles.h"

#include "mlir/Bytecode/BytecodeReader.h"

#include "llvm/ADT/StringExtras.h"

using namespace piton;

static constexpr int kMaxNesting = 500, kMaxAliasSize = 10000;

namespace {

/// Counts the aliases that each alias expands to. They can double with every line, and a message
/// that names such a type would never end.
class AliasSizes {
public:
  /// `text` starts at a '!' or '#'. Gives whether the alias being defined is still small enough.
  bool visit(StringRef text, bool isOutsideBrackets) {
    StringRef name = text.take_front(text.find_if_not(
        [](char c) { return llvm::isAlnum(c) || StringRef("_$.").contains(c); }, 1));
    if (isOutsideBrackets && text.drop_front(name.size()).ltrim().starts_with("=")) {
      defined = &sizes[name];
      *defined = 1;
    } else if (defined) {
      *defined += sizes.lookup(name);
    }
    return !defined || *defined <= kMaxAliasSize;
  }

  void endDefinition() { defined = nullptr; }

private:
  llvm::StringMap<int64_t> sizes;
  int64_t *defined = nullptr;
};

struct Excess {
  size_t position;
  std::string message;
};

} // namespace

static size_t endOfString(StringRef text, size_t at) {
  // Weights are long strings without escapes.
  if (StringRef plain = text.slice(at, text.find('"', at));
      !plain.contains('\\') && !plain.contains('\n'))
    return at + plain.size();
  for (; at < text.size() && text[at] != '"' && text[at] != '\n'; ++at)
    at += text[at] == '\\' ? 1 : 0;
  return at;
}

/// The first place that nests too deeply for MLIR's recursive parser, printer and passes.
static std::optional<Excess> findDeepNesting(StringRef text) {
  std::string open;
  AliasSizes aliases;
  for (size_t at = 0; at < text.size(); ++at) {
    char letter = text[at];
    // No definition goes on past its line, or into a function.
    if (open.empty() && (letter == '\n' || letter == '@'))
      aliases.endDefinition();
    if (text.substr(at).starts_with("//")) {
      at = std::min(text.find('\n', at), text.size()) - 1;
    } else if (letter == '!' || letter == '#') {
      if (!aliases.visit(text.substr(at), open.empty()))
        return Excess{at, llvm::formatv("this alias expands to more than the limit of {0} others",
                                        kMaxAliasSize)};
    } else if (letter == '"') {
      at = endOfString(text, at + 1);
    } else if (size_t kind = StringRef("([{<").find(letter); kind != StringRef::npos) {
      open += ")]}>"[kind];
      if (open.size() > kMaxNesting)
        return Excess{
            at, llvm::formatv(
                    "nesting is deeper than the limit of {0} levels; split the code into functions",
                    kMaxNesting)};
    } else if (letter == '>' ? open.ends_with('>') && text[at - 1] != '-'
                             : StringRef(")]}").contains(letter)) {
      // A '<' that is still open here was a comparison.
      open.resize(letter == '>' ? open.size() - 1
                                : std::min(open.find_last_not_of('>'), open.size()));
    }
  }
  return std::nullopt;
}

std::unique_ptr<llvm::MemoryBuffer> piton::readSource(StringRef path) {
  llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> bytes = readBytes(path);
  if (!bytes) {
    complain("cannot read '" + (path == "-" ? "<stdin>" : path) +
             "': " + llvm::toString(bytes.takeError()));
    return nullptr;
  }
  return prepareSource(std::move(*bytes), llvm::errs());
}

/// The major version of the MLIR that wrote some bytecode, or 0 if that does not say.
static unsigned writerOf(StringRef bytecode) {
  // The writer's name follows a magic number and the format's version.
  constexpr size_t kHeaderBytes = 5;
  StringRef writer = bytecode.substr(kHeaderBytes);
  unsigned version = 0;
  return writer.consume_front("MLIR") && !writer.consumeInteger(10, version) ? version : 0;
}

std::unique_ptr<llvm::MemoryBuffer> piton::prepareSource(std::unique_ptr<llvm::MemoryBuffer> source,
                                                         raw_ostream &messages) {
  std::string name = source->getBufferIdentifier().str();
  if (isBytecode(*source)) {
    // Upstream's dialects change their encodings, so reading it could even succeed, and be wrong.
    unsigned writer = writerOf(source->getBuffer());
    if (writer <= LLVM_VERSION_MAJOR)
      return source;
    messages << llvm::formatv("{0}:1:1: error: this bytecode is from MLIR {1}, which is later than "
                              "Piton's MLIR {2}; export the program as text\n",
                              name, writer, LLVM_VERSION_MAJOR);
    return nullptr;
  }

  if (needsDecoding(source->getBuffer()))
    source = llvm::MemoryBuffer::getMemBufferCopy(decodeText(source->getBuffer()), name);
  std::optional<Excess> excess =
      ascendc::isSourceName(name) ? std::nullopt : findDeepNesting(source->getBuffer());
  if (!excess)
    return source;
  StringRef before = source->getBuffer().take_front(excess->position);
  messages << llvm::formatv("{0}:{1}:{2}: error: {3}\n", name, before.count('\n') + 1,
                            before.size() - before.rfind('\n'), excess->message);
  return nullptr;
}
