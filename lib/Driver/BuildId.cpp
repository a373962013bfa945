// Tells one build of a program or a library from all others.

#include "BuildId.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Alignment.h"

#include <bit>
#include <link.h>

using Segment = ElfW(Phdr);
using Note = ElfW(Nhdr);

static std::string findBuildId(uintptr_t base, const Segment &notes) {
  llvm::Align alignment(std::max<uint64_t>(notes.p_align, 4));
  for (uintptr_t at = base + notes.p_vaddr, end = at + notes.p_memsz; at + sizeof(Note) <= end;) {
    const auto *note = std::bit_cast<const Note *>(at);
    uintptr_t contents = llvm::alignTo(at + sizeof(Note) + note->n_namesz, alignment);
    if (note->n_type == NT_GNU_BUILD_ID)
      return llvm::toHex(llvm::StringRef(std::bit_cast<const char *>(contents), note->n_descsz));
    at = llvm::alignTo(contents + note->n_descsz, alignment);
  }
  return "";
}

std::string piton::buildIdOf(const void *code) {
  struct Search {
    uintptr_t address;
    std::string id;
  } search{std::bit_cast<uintptr_t>(code), ""};
  auto visit = [](dl_phdr_info *file, size_t, void *state) {
    Search &search = *static_cast<Search *>(state);
    llvm::ArrayRef segments(file->dlpi_phdr, file->dlpi_phnum);
    if (llvm::none_of(segments, [&](const Segment &segment) {
          return segment.p_type == PT_LOAD &&
                 search.address - file->dlpi_addr - segment.p_vaddr < segment.p_memsz;
        }))
      return 0;
    for (const Segment &segment : segments)
      if (segment.p_type == PT_NOTE)
        search.id += findBuildId(file->dlpi_addr, segment);
    return 1;
  };
  dl_iterate_phdr(visit, &search);
  return search.id;
}
