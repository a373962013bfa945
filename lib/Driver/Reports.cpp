// What a run has to say, as diagnostics at their lines.

#include "piton/Driver/Reports.h"
#include "piton/Frontend/AscendC/Frontend.h"
#include "piton/Host/InputFiles.h"
#include "piton/Runtime/Watcher.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace piton;
using runtime::Report;

std::string piton::nameOfArgument(const EntryPoint &entry, size_t position) {
  const std::string &name = entry.arguments[position].name;
  return name.empty() ? "argument " + std::to_string(position) : name;
}

void piton::describeArguments(const Invocation &invocation, runtime::Watcher &watcher) {
  for (auto [position, array] : llvm::enumerate(invocation.getArguments()))
    watcher.addArgument(array.at(0), array.bytes(), invocation.getEntry().isOutput(position));
}

/// Which element of which argument a byte is, or nothing if it lies elsewhere.
static std::string describePlace(const Invocation &invocation, runtime::GlobalByte byte) {
  if (byte.offset <= ascendc::kOffsetOfNoArray / 2)
    return "; its pointer is null, or leads to no array";
  ArrayRef<Array> arrays = invocation.getArguments();
  auto startOf = [](const Array &array) { return reinterpret_cast<int64_t>(array.at(0)); };
  // An empty view at the end of an array points just past it.
  for (int64_t slack : {0, 1}) {
    const Array *found = llvm::find_if(arrays, [&](const Array &array) {
      return byte.from >= startOf(array) && byte.from - startOf(array) < array.bytes() + slack;
    });
    if (found != arrays.end())
      return llvm::formatv("; that is element {0} of {1}, which has {2}",
                           llvm::divideFloorSigned(byte.from - startOf(*found) + byte.offset,
                                                   Array::bytesOf(found->element)),
                           nameOfArgument(invocation.getEntry(), found - arrays.begin()),
                           found->size());
  }
  return "";
}

static void emitReport(const Invocation &invocation, const Report &report, bool namesBlock) {
  auto locationOf = [&](runtime::Site site) {
    return FileLineColLoc::get(invocation.getEntry().type.getContext(), site.file(), site.line(),
                               site.column());
  };
  InFlightDiagnostic diagnostic =
      report.isWarning ? emitWarning(locationOf(report.site)) : emitError(locationOf(report.site));
  // Lowered code that was printed and read again has lost the names of its source ops.
  if (StringRef name = report.site.opName(); !name.empty())
    diagnostic << "'" << name << "' op ";
  else
    diagnostic << "this op ";
  diagnostic << report.message << (report.place ? describePlace(invocation, *report.place) : "");
  if (!report.isWarning)
    diagnostic << " [" << report.faultClass << " fault"
               << (namesBlock ? " in block " + std::to_string(report.block) : "") << "]";
  else if (report.faultClass != "device")
    diagnostic << " [" << report.faultClass << " warning]";
  for (const runtime::Note &note : report.allNotes())
    diagnostic.attachNote(locationOf(note.site ? note.site : report.site)) << note.message;
}

LogicalResult piton::emitReports(const Invocation &invocation, const runtime::Watcher *watcher,
                                 const Report *fault, bool namesBlock,
                                 function_ref<void(StringRef)> complain) {
  bool hasFailed = fault != nullptr;
  for (const Report &report : watcher ? ArrayRef(watcher->reports()) : ArrayRef<Report>()) {
    emitReport(invocation, report, namesBlock);
    hasFailed |= !report.isWarning;
    // An op that cannot be skipped goes on to a guard, which finds the same.
    if (fault && fault->site && !report.isWarning && report.faultClass == fault->faultClass &&
        report.site.file() == fault->site.file() && report.site.line() == fault->site.line())
      fault = nullptr;
  }
  if (fault && !fault->site)
    complain(fault->message);
  else if (fault)
    emitReport(invocation, *fault, namesBlock);
  const EntryPoint &entry = invocation.getEntry();
  for (size_t position :
       watcher && !hasFailed ? watcher->unwrittenOutputs() : std::vector<size_t>())
    if (!entry.arguments[position].isInferredOutput)
      emitWarning(entry.location) << "'" << entry.name << "' never writes its output "
                                  << nameOfArgument(entry, position) << " [unwritten warning]";
  return failure(hasFailed);
}

void piton::prepareExplanation(runtime::Explanation &explanation, const EntryPoint &entry,
                               StringRef sourceName) {
  for (size_t position : llvm::seq(entry.type.getNumInputs()))
    explanation.argumentNames.push_back(nameOfArgument(entry, position));
  if (ascendc::isSourceName(sourceName))
    explanation.reword = ascendc::withApiNames;
}

std::string piton::explanationPage(const runtime::Explanation &explanation,
                                   const runtime::Watcher &watcher, const Report *fault,
                                   const llvm::MemoryBuffer &main,
                                   std::vector<runtime::SourceFile> sources) {
  for (const Report &report : llvm::reverse(watcher.reports()))
    fault = report.isWarning ? fault : &report;
  if (sources.empty())
    sources.push_back(
        {main.getBufferIdentifier().str(), isBytecode(main) ? "" : main.getBuffer().str()});
  // The locations of other programs could name any file, which the page would then give away.
  auto add = [&](runtime::Site site) {
    if (site && ascendc::isSourceName(main.getBufferIdentifier()) &&
        !llvm::is_contained(llvm::map_range(sources, std::mem_fn(&runtime::SourceFile::name)),
                            site.file()))
      sources.push_back({std::string(site.file()),
                         decodeText(llvm::expectedToOptional(readFile(site.file())).value_or(""))});
  };
  llvm::for_each(llvm::make_first_range(explanation.ops), add);
  llvm::for_each(llvm::make_first_range(explanation.buffers), add);
  for (const runtime::Note &note : fault ? fault->allNotes() : std::vector<runtime::Note>())
    add(note.site);
  add(fault ? fault->site : runtime::Site());
  std::string page = runtime::explainAsHtml(explanation, sources, fault);
  return llvm::json::isUTF8(page) ? page : llvm::json::fixUTF8(page);
}
