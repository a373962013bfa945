// Files that are written whole, or not at all.

#include "piton/Host/OutputFiles.h"
#include "piton/Host/Errors.h"

#include "llvm/Support/Path.h"

#include <filesystem>

using namespace piton;
namespace fs = llvm::sys::fs;

llvm::Error OutputFiles::checkWritable(StringRef path) {
  StringRef folder = llvm::sys::path::parent_path(path);
  if (path.empty() || fs::is_directory(path))
    return makeError("cannot write '{0}': it is not a file's name", path);
  if (!folder.empty() && !fs::is_directory(folder))
    return makeError("cannot write '{0}': the folder '{1}' does not exist; create it first", path,
                     folder);
  return llvm::Error::success();
}

/// The file that a path leads to through links. It need not exist yet.
static std::string fileBehind(StringRef path) {
  namespace files = std::filesystem;
  constexpr int kMostLinks = 40;
  std::error_code ignored;
  files::path file = files::absolute(path.str(), ignored);
  for (int links = 0; links < kMostLinks && files::is_symlink(file, ignored); ++links)
    file = file.parent_path() / files::read_symlink(file, ignored);
  files::path canonical = files::weakly_canonical(file, ignored);
  return canonical.empty() ? file : canonical;
}

bool OutputFiles::wouldReplace(StringRef path, StringRef other) {
  if (path.empty() || other.empty() || path == "-" || other == "-")
    return false;
  if (fs::exists(path))
    return fs::is_regular_file(path) && fs::equivalent(path, other);
  return fileBehind(path) == fileBehind(other);
}

bool OutputFiles::areOneFile(StringRef first, StringRef second) {
  auto named = [](StringRef path) { return path == "-" ? "/dev/stdout" : path; };
  return (first == "-" && second == "-") || wouldReplace(named(first), named(second));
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

  SmallString<128> target(fileBehind(path)), draft;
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
