// Files that are written whole, or not at all.

#include "piton/Driver/OutputFiles.h"
#include "piton/Driver/Array.h"

#include "llvm/Support/Path.h"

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
