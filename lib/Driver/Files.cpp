// Reading sources, and writing files that are whole or absent.

#include "piton/Driver/Files.h"
#include "piton/Driver/Array.h"
#include "piton/Driver/Tool.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Path.h"

using namespace piton;
namespace fs = llvm::sys::fs;

static constexpr size_t kMaxSourceBytes = size_t{1} << 28;
static constexpr int kMaxNesting = 500;

static llvm::Expected<std::string> readAll(StringRef path) {
  llvm::Expected<fs::file_t> file =
      path == "-" ? fs::getStdinHandle() : fs::openNativeFileForRead(path);
  if (!file)
    return file.takeError();
  llvm::scope_exit close(
      [&] { std::ignore = path == "-" ? std::error_code() : fs::closeFile(*file); });
  std::string text;
  for (std::array<char, 1 << 16> chunk; text.size() <= kMaxSourceBytes;) {
    llvm::Expected<size_t> count = fs::readNativeFile(*file, chunk);
    if (!count)
      return count.takeError();
    if (*count == 0)
      return text;
    text.append(chunk.data(), *count);
  }
  return makeError("it is over the limit of 256 MiB; pass large data as .npy inputs");
}

static std::string withPlainLineEnds(StringRef text) {
  std::string plain;
  plain.reserve(text.size());
  for (auto [position, letter] : llvm::enumerate(text))
    if (letter != '\r' || !text.substr(position + 1).starts_with("\n"))
      plain += letter == '\r' ? '\n' : letter;
  return plain;
}

/// The first bracket that lies too deep for MLIR's recursive parser and passes, or null.
static const char *findDeepNesting(StringRef text) {
  std::string open;
  for (size_t at = 0; at < text.size(); ++at) {
    char letter = text[at];
    if (text.substr(at).starts_with("//")) {
      at = std::min(text.find('\n', at), text.size());
    } else if (letter == '"') {
      for (++at; at < text.size() && text[at] != '"' && text[at] != '\n'; ++at)
        at += text[at] == '\\' ? 1 : 0;
    } else if (size_t kind = StringRef("([{<").find(letter); kind != StringRef::npos) {
      open += ")]}>"[kind];
      if (open.size() > kMaxNesting)
        return &text.data()[at];
    } else if (letter == '>' ? open.ends_with('>') && text[at - 1] != '-'
                             : StringRef(")]}").contains(letter)) {
      // A '<' that is still open here was a comparison.
      open.resize(letter == '>' ? open.size() - 1
                                : std::min(open.find_last_not_of('>'), open.size()));
    }
  }
  return nullptr;
}

std::unique_ptr<llvm::MemoryBuffer> piton::readSource(StringRef path) {
  StringRef name = path == "-" ? "<stdin>" : path;
  llvm::Expected<std::string> bytes = readAll(path);
  if (!bytes) {
    complain("cannot read '" + name + "': " + llvm::toString(bytes.takeError()));
    return nullptr;
  }
  if (isBytecode(llvm::MemoryBufferRef(*bytes, name)))
    return llvm::MemoryBuffer::getMemBufferCopy(*bytes, name);

  std::string converted;
  ArrayRef<char> raw(bytes->data(), bytes->size());
  StringRef text =
      llvm::hasUTF16ByteOrderMark(raw) && llvm::convertUTF16ToUTF8String(raw, converted) ? converted
                                                                                         : *bytes;
  while (text.consume_front("\xEF\xBB\xBF")) {
  }
  auto source = llvm::MemoryBuffer::getMemBufferCopy(withPlainLineEnds(text), name);
  const char *tooDeep = findDeepNesting(source->getBuffer());
  if (!tooDeep)
    return source;
  StringRef before(source->getBufferStart(), tooDeep - source->getBufferStart());
  llvm::errs() << llvm::formatv("{0}:{1}:{2}: error: nesting is deeper than the limit of {3} "
                                "levels; split the code into functions\n",
                                name, before.count('\n') + 1, before.size() - before.rfind('\n'),
                                kMaxNesting);
  return nullptr;
}

llvm::Error OutputFiles::checkWritable(StringRef path) {
  StringRef folder = llvm::sys::path::parent_path(path);
  if (path.empty() || fs::is_directory(path))
    return makeError("cannot write '{0}': it is not a file's name", path);
  if (!folder.empty() && !fs::is_directory(folder))
    return makeError("cannot write '{0}': the folder '{1}' does not exist; create it first", path,
                     folder);
  return llvm::Error::success();
}

static llvm::Error writeTo(llvm::raw_fd_ostream &out, StringRef path,
                           function_ref<void(raw_ostream &)> content) {
  content(out);
  out.flush();
  std::error_code problem = out.error();
  out.clear_error();
  return problem ? makeError("cannot write '{0}': {1}", path, problem.message())
                 : llvm::Error::success();
}

llvm::Error OutputFiles::write(StringRef path, function_ref<void(raw_ostream &)> content) {
  if (path == "-")
    return writeTo(llvm::outs(), path, content);
  if (llvm::Error error = checkWritable(path))
    return error;
  // A device or a pipe cannot be replaced.
  if (fs::exists(path) && !fs::is_regular_file(path)) {
    std::error_code problem;
    llvm::raw_fd_ostream out(path, problem);
    return problem ? makeError("cannot write '{0}': {1}", path, problem.message())
                   : writeTo(out, path, content);
  }

  SmallString<128> target, draft;
  if (fs::real_path(path, target))
    target = path;
  llvm::sys::path::append(draft, llvm::sys::path::parent_path(target), ".piton-%%%%%%%%");
  llvm::Expected<fs::TempFile> file = fs::TempFile::create(draft);
  if (!file)
    return makeError("cannot write '{0}': {1}", path, llvm::toString(file.takeError()));
  if (llvm::ErrorOr<fs::perms> permissions = fs::getPermissions(target))
    std::ignore = fs::setPermissions(file->FD, *permissions);
  llvm::raw_fd_ostream out(pending.emplace_back(target.str(), std::move(*file)).second.FD,
                           /*shouldClose=*/false);
  return writeTo(out, path, content);
}

llvm::Error OutputFiles::commit() {
  while (!pending.empty()) {
    auto [path, file] = std::move(pending.front());
    pending.erase(pending.begin());
    if (llvm::Error error = file.keep(path))
      return makeError("cannot write '{0}': {1}", path, llvm::toString(std::move(error)));
  }
  return llvm::Error::success();
}

OutputFiles::~OutputFiles() {
  for (auto &[path, file] : pending)
    llvm::consumeError(file.discard());
}
