// Reads files, and text as people save it.

#include "piton/Host/InputFiles.h"
#include "piton/Host/Array.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"

using namespace piton;
namespace fs = llvm::sys::fs;

llvm::Expected<std::string> piton::readFile(StringRef path) {
  llvm::Expected<fs::file_t> file =
      path == "-" ? fs::getStdinHandle() : fs::openNativeFileForRead(path);
  if (!file)
    return file.takeError();
  llvm::scope_exit close(
      [&] { std::ignore = path == "-" ? std::error_code() : fs::closeFile(*file); });
  std::string text;
  for (std::array<char, 1 << 16> chunk; text.size() <= kMaxFileBytes;) {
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

std::string piton::decodeText(StringRef bytes) {
  std::string converted;
  ArrayRef<char> raw(bytes.data(), bytes.size());
  bool isWide = llvm::hasUTF16ByteOrderMark(raw) && llvm::convertUTF16ToUTF8String(raw, converted);
  StringRef text = isWide ? StringRef(converted) : bytes;
  while (text.consume_front("\xEF\xBB\xBF")) {
  }
  return withPlainLineEnds(text);
}
