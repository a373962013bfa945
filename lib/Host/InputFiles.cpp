// Reads files, and text as people save it.

#include "piton/Host/InputFiles.h"
#include "piton/Host/Errors.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"

using namespace piton;
namespace fs = llvm::sys::fs;

static constexpr uint64_t kMaxFileBytes = uint64_t{4} << 30, kMaxDeviceBytes = 256 << 20;

static llvm::Error overLimit(uint64_t limit) {
  return makeError(limit == kMaxFileBytes
                       ? "it is over the limit of 4 GiB; pass large data as .npy inputs"
                       : "it is over the limit of 256 MiB for a device; save it to a file");
}

static llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readStream(fs::file_t file, StringRef name, uint64_t limit) {
  SmallVector<char, 0> bytes;
  for (std::array<char, 1 << 16> chunk; bytes.size() <= limit;) {
    llvm::Expected<size_t> count = fs::readNativeFile(file, chunk);
    if (!count)
      return count.takeError();
    if (*count == 0)
      return std::make_unique<llvm::SmallVectorMemoryBuffer>(std::move(bytes), name);
    bytes.append(chunk.data(), chunk.data() + *count);
  }
  return overLimit(limit);
}

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> piton::readBytes(StringRef path) {
  bool isStdin = path == "-";
  llvm::Expected<fs::file_t> file =
      isStdin ? fs::getStdinHandle() : fs::openNativeFileForRead(path);
  if (!file)
    return file.takeError();
  llvm::scope_exit close([&] { std::ignore = isStdin ? std::error_code() : fs::closeFile(*file); });
  fs::file_status status;
  if (std::error_code error = fs::status(*file, status))
    return llvm::errorCodeToError(error);
  if (status.getSize() > kMaxFileBytes)
    return overLimit(kMaxFileBytes);
  // A device may never end.
  if (isStdin || !fs::is_regular_file(status) || status.getSize() == 0)
    return readStream(*file, isStdin ? "<stdin>" : path,
                      status.type() == fs::file_type::character_file ? kMaxDeviceBytes
                                                                     : kMaxFileBytes);
  // It is read and not mapped, since it may change. Bytecode needs its resources aligned.
  return llvm::errorOrToExpected(llvm::MemoryBuffer::getOpenFile(
      *file, path, status.getSize(), /*RequiresNullTerminator=*/true, /*IsVolatile=*/true,
      llvm::Align(64)));
}

llvm::Expected<std::string> piton::readFile(StringRef path) {
  llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> bytes = readBytes(path);
  if (!bytes)
    return bytes.takeError();
  return (*bytes)->getBuffer().str();
}

bool piton::needsDecoding(StringRef bytes) {
  return bytes.starts_with("\xEF\xBB\xBF") || bytes.contains('\r') ||
         llvm::hasUTF16ByteOrderMark(ArrayRef(bytes.data(), bytes.size()));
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
