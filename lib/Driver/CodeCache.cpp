// Compiled programs on disk. An entry is one file, named after its key, which holds
//
//   a checksum of the key and of the rest | the size of the interface | the interface | the object
//
// It is written under another name and then renamed, so no process ever sees a part of one.

#include "piton/Driver/CodeCache.h"
#include "BuildId.h"

#include "mlir/Bytecode/BytecodeWriter.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Regex.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace piton;
namespace fs = std::filesystem;

static constexpr uint64_t kDefaultMebibytes = 512;
/// Each store lists the folder, which must stay quick beside a compile.
static constexpr size_t kMostEntries = 4096;
static constexpr size_t kChecksumBytes = 32, kSizeBytes = 8;

/// Whether no other user can have changed it, or can read it.
static bool isPrivate(const struct stat &status) {
  return status.st_uid == geteuid() && (status.st_mode & (S_IRWXG | S_IRWXO)) == 0;
}

static std::optional<fs::path> chooseFolder() {
  SmallString<128> parent(llvm::sys::Process::GetEnv("PITON_CACHE_DIR").value_or(""));
  if (parent.empty() && !llvm::sys::path::cache_directory(parent))
    return std::nullopt;
  return fs::path(parent.c_str()) / "piton-code";
}

std::optional<CodeCache> CodeCache::open() {
  uint64_t mebibytes = kDefaultMebibytes;
  if (std::string given = llvm::sys::Process::GetEnv("PITON_CACHE_MB").value_or("");
      !given.empty() && !llvm::to_integer(given, mebibytes, 10))
    return std::nullopt;
  std::optional<fs::path> folder = chooseFolder();
  static const std::string kOwnBuild = buildIdOf(reinterpret_cast<void *>(&chooseFolder));
  static const std::string kUpstreamBuilds =
      LLVM_VERSION_STRING + buildIdOf(reinterpret_cast<void *>(&llvm::sys::Process::GetEnv)) +
      buildIdOf(reinterpret_cast<void *>(&writeBytecodeToFile));
  struct stat status = {};
  if (mebibytes == 0 || !folder || kOwnBuild.empty() ||
      llvm::sys::fs::create_directories(folder->native(), true, llvm::sys::fs::owner_all) ||
      lstat(folder->c_str(), &status) != 0 || !S_ISDIR(status.st_mode) || !isPrivate(status))
    return std::nullopt;
  CodeCache cache;
  cache.folder = *folder;
  cache.mostBytes = llvm::SaturatingMultiply(mebibytes, uint64_t{1} << 20);
  cache.builds = kOwnBuild + kUpstreamBuilds;
  return cache;
}

namespace {

class HashingStream : public raw_ostream {
public:
  CodeCache::Key finish() {
    flush();
    return hasher.final();
  }

private:
  void write_impl(const char *bytes, size_t size) override {
    hasher.update(StringRef(bytes, size));
    written += size;
  }
  uint64_t current_pos() const override { return written; }

  llvm::BLAKE3 hasher;
  uint64_t written = 0;
};

} // namespace

CodeCache::Key CodeCache::keyOf(ModuleOp module, StringRef settings) const {
  HashingStream hash;
  hash << builds << '\0' << settings << '\0';
  // It fails only for a version of the format that is not supported.
  std::ignore = writeBytecodeToFile(module, hash);
  return hash.finish();
}

static CodeCache::Key checksumOf(const CodeCache::Key &key, ArrayRef<StringRef> parts) {
  llvm::BLAKE3 hasher;
  hasher.update(key);
  for (StringRef part : parts)
    hasher.update(part);
  return hasher.final();
}

fs::path CodeCache::pathOf(const Key &key) const {
  return folder / (llvm::toHex(key, true) + ".code");
}

std::optional<CodeCache::Entry> CodeCache::find(const Key &key) const {
  int file = ::open(pathOf(key).c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  if (file < 0)
    return std::nullopt;
  llvm::scope_exit closeFile([&] { close(file); });
  struct stat status = {};
  if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode) || !isPrivate(status) ||
      std::cmp_less(status.st_size, kChecksumBytes + kSizeBytes) ||
      std::cmp_greater(status.st_size, mostBytes))
    return std::nullopt;
  auto contents =
      llvm::MemoryBuffer::getOpenFile(file, "", status.st_size, false, /*IsVolatile=*/true);
  if (!contents)
    return std::nullopt;
  StringRef all = (*contents)->getBuffer(), checked = all.drop_front(kChecksumBytes);
  if (all.take_front(kChecksumBytes) != llvm::toStringRef(checksumOf(key, checked)))
    return std::nullopt;
  // It is now the latest to be used.
  futimens(file, nullptr);
  uint64_t interfaceBytes = llvm::support::endian::read64le(checked.data());
  StringRef parts = checked.drop_front(kSizeBytes);
  return Entry{parts.take_front(interfaceBytes).str(), parts.substr(interfaceBytes).str()};
}

void CodeCache::store(const Key &key, const Entry &entry) const {
  // One program must not push all others out, and writing past the process's limit would end it.
  uint64_t bytes = kChecksumBytes + kSizeBytes + entry.interface.size() + entry.object.size();
  if (rlimit limit = {};
      bytes > mostBytes / 2 || getrlimit(RLIMIT_FSIZE, &limit) != 0 || bytes > limit.rlim_cur)
    return;
  std::string size(kSizeBytes, '\0'), draft = pathOf(key).native() + ".XXXXXX";
  llvm::support::endian::write64le(size.data(), entry.interface.size());
  int file = mkostemp(draft.data(), O_CLOEXEC);
  if (file < 0)
    return;
  llvm::raw_fd_ostream out(file, /*shouldClose=*/true);
  out << llvm::toStringRef(checksumOf(key, {size, entry.interface, entry.object})) << size
      << entry.interface << entry.object;
  out.close();
  if (out.has_error() || rename(draft.c_str(), pathOf(key).c_str()) != 0)
    unlink(draft.c_str());
  out.clear_error();
  evictOldest();
}

/// Drafts count too, since a process that was killed leaves its own behind.
void CodeCache::evictOldest() const {
  struct File {
    std::pair<int64_t, int64_t> used;
    uint64_t bytes;
    fs::path path;
  };
  static const llvm::Regex kOwnName("^[0-9a-f]{64}[.]code([.][0-9A-Za-z]{6})?$");
  std::vector<File> files;
  uint64_t total = 0;
  std::error_code error;
  for (fs::directory_iterator next(folder, error); !error && next != fs::directory_iterator();
       next.increment(error))
    if (struct stat status = {}; kOwnName.match(next->path().filename().native()) &&
                                 lstat(next->path().c_str(), &status) == 0 &&
                                 S_ISREG(status.st_mode)) {
      files.push_back({{status.st_mtim.tv_sec, status.st_mtim.tv_nsec},
                       static_cast<uint64_t>(status.st_size),
                       next->path()});
      total += status.st_size;
    }
  std::ranges::sort(files, std::greater(), &File::used);
  for (; total > mostBytes || files.size() > kMostEntries; files.pop_back()) {
    unlink(files.back().path.c_str());
    total -= files.back().bytes;
  }
}
