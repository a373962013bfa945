// Compiles a program in memory, runs one function, and prints, saves or compares its outputs.

#include "piton/Dialect/Piton/IR/PitonOps.h"
#include "piton/Driver/CheckFlags.h"
#include "piton/Driver/Invocation.h"
#include "piton/Driver/Reports.h"
#include "piton/Driver/Source.h"
#include "piton/Driver/Tool.h"
#include "piton/Host/OutputFiles.h"
#include "piton/Runtime/Watcher.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Process.h"

#include <chrono>

using namespace piton;
namespace cl = llvm::cl;
using Clock = std::chrono::steady_clock;

static constexpr StringLiteral kOverview =
    R"(Compiles a Piton program, or an Ascend C kernel, and runs one of its functions.

A VALUE is a path that ends in .npy, or a literal: 2x2xf32=1,2,3,4 or 512xf16=0.5 or
512xf16=random, and for a scalar f32=0.5 or index=512. A struct also takes a JSON object, or a
path that ends in .json. FILE is C++ if it ends in .cpp, .cc or .asc, and may be - for MLIR
on standard input. The outputs are the function's results, then its output arguments.

EXAMPLE: piton-run examples/leaky_relu.mlir --input=512xf16=random --check
)";

namespace {

struct RunFlags : CompileFlags {
  cl::cat ours{toolOptions()};
  cl::list<std::string> inputs{"input", ours, cl::value_desc("VALUE"),
                               cl::desc("One for each argument, in order")};
  cl::list<std::string> outputs{"output", ours, cl::value_desc("PATH.npy"),
                                cl::desc("One for each output, to save it there")};
  cl::list<std::string> expected{"expect", ours, cl::value_desc("VALUE"),
                                 cl::desc("One for each output, to compare it with")};
  cl::opt<std::string> reference{
      "reference", ours, cl::value_desc("[FILE.mlir:]NAME"),
      cl::desc("A function whose outputs to expect, on the same inputs")};
  cl::opt<double> rtol{"rtol", ours, cl::value_desc("X"),
                       cl::desc("The relative error that a comparison allows (default: 0)")};
  cl::opt<double> atol{"atol", ours, cl::value_desc("X"),
                       cl::desc("The absolute error that a comparison allows (default: 0)")};
  cl::opt<uint64_t> seed{"seed", ours, cl::value_desc("N"),
                         cl::desc("The seed for random values (default: 0)")};
  cl::opt<int> blocks{"blocks", ours, cl::value_desc("N"), cl::init(1),
                      cl::desc("The number of blocks to launch (default: 1)")};
  cl::opt<int> threads{"threads", ours, cl::value_desc("N"), cl::init(runtime::availableThreads()),
                       cl::desc("The number of host threads (default: the cores available)")};
  cl::opt<bool> check{"check", ours,
                      cl::desc("Look for uninitialised data, hazards, races and other faults")};
  cl::list<std::string> warn{"warn", ours, cl::value_desc("CLASS"),
                             cl::desc("Check, but only warn of this class of faults")};
  cl::list<std::string> allow{"allow", ours, cl::value_desc("CLASS"),
                              cl::desc("Say nothing of this class of faults or warnings")};
  cl::opt<bool> keepGoing{
      "keep-going", ours,
      cl::desc("Check, and report each faulty line instead of stopping at the first")};
  cl::opt<std::string> autoSync{
      "auto-sync", ours, cl::value_desc("on|off"),
      cl::desc("Whether the device's compiler orders vector ops and scalar accesses")};
  cl::opt<std::string> localBytes{"local-bytes", ours, cl::value_desc("N"),
                                  cl::desc("The size of the Unified Buffer (default: 196608)")};
  cl::opt<bool> count{"count", ours, cl::desc("Count the copies, repeats and lanes of each line")};
  cl::opt<std::string> explain{"explain", ours, cl::ValueOptional, cl::value_desc("FILE.html"),
                               cl::desc("Draw what each op touches, as text or as a web page")};
  cl::opt<bool> bench{"bench", ours, cl::desc("Time the compiled function")};
  cl::opt<bool> perf{
      "perf", ours, cl::desc("Write the dump that 'perf inject --jit' needs to show source lines")};
  cl::opt<bool> guardPages{"guard-pages", ours, cl::Hidden,
                           cl::desc("End each array at an unmapped page, to test the compiler")};

  bool explains() const { return explain.getNumOccurrences() != 0; }

  llvm::Expected<PipelineOptions> options() const {
    PipelineOptions all = pipelineOptions();
    all.checker.checks = check;
    SmallVector<std::pair<StringRef, StringRef>> given;
    for (const cl::list<std::string> *classes : {std::addressof(warn), std::addressof(allow)})
      for (const std::string &name : *classes)
        given.emplace_back(classes->ArgStr, name);
    for (const cl::opt<std::string> *flag : {&autoSync, &localBytes})
      if (flag->getNumOccurrences() != 0)
        given.emplace_back(flag->ArgStr, *flag);
    if (keepGoing)
      given.emplace_back(keepGoing.ArgStr, "");
    for (auto [name, value] : given)
      if (llvm::Error error = setCheckFlag(all.checker, name, value))
        return error;
    all.watch = all.checker.checks || count || explains();
    return all;
  }

  /// What is wrong with the command line, or an empty string.
  std::string findMisuse() const {
    if (blocks < 1 || blocks > abi::kMaxBlocks)
      return llvm::formatv("--blocks takes 1 to {0}", abi::kMaxBlocks);
    if (!reference.empty() && !expected.empty())
      return "--reference and --expect both say what to expect; keep one";
    if (threads < 1)
      return "--threads takes 1 or more";
    if (!(rtol >= 0 && atol >= 0))
      return "--rtol and --atol take 0 or more";
    for (auto [position, path] : llvm::enumerate(outputs)) {
      for (const std::string &earlier :
           llvm::make_range(outputs.begin(), outputs.begin() + position))
        if (OutputFiles::areOneFile(path, earlier))
          return llvm::formatv("--output names one file twice, as '{0}' and '{1}'", earlier, path);
      if (OutputFiles::wouldReplace(path, file))
        return "--output names the source file";
      if (OutputFiles::areOneFile(path, explain))
        return "--output and --explain name one file";
    }
    if (OutputFiles::wouldReplace(explain, file))
      return "--explain names the source file";
    if (!explain.empty() && !StringRef(explain).ends_with_insensitive(".html"))
      return "--explain takes nothing, or a file name that ends in .html";
    return "";
  }
};

/// One run, step by step. A step that fails has said why.
class Run {
public:
  Run(const RunFlags &flags, const PipelineOptions &options, const SourceOptions &how)
      : flags(flags), how(how), compilation(options, llvm::errs(), /*followsFlags=*/true) {}

  int perform() {
    auto start = Clock::now();
    if (!accept(checkMachineAndPaths()) ||
        failed(compilation.parse(readSource(flags.file), how.cpp)) || !chooseEntry() || !compile())
      return Failed;
    std::chrono::duration<double, std::milli> compileTime = Clock::now() - start;
    if (!accept(ParameterError::emit(bindValues())) || !runReference())
      return Failed;
    bool hasSucceeded = execute() && accept(deliverOutputs());
    if (flags.count) {
      llvm::outs().flush();
      llvm::errs() << runtime::countsAsText(explanation);
    }
    return hasSucceeded && (!flags.bench || benchmark(compileTime.count())) ? Succeeded : Failed;
  }

private:
  static bool accept(llvm::Error error) { return !error || (complain(std::move(error)), false); }

  llvm::Error checkMachineAndPaths() {
    for (const std::string &path : flags.outputs)
      if (llvm::Error error = OutputFiles::checkWritable(path))
        return error;
    if (llvm::Error error = flags.explain.empty() ? llvm::Error::success()
                                                  : OutputFiles::checkWritable(flags.explain))
      return error;
    llvm::Expected<Target> target = Target::named(flags.cpu);
    return target ? target->checkHostCanRun() : target.takeError();
  }

  /// The other functions become private, so that only what the entry needs is compiled.
  bool chooseEntry() {
    ModuleOp module = compilation.getModule();
    std::string name = StringRef(flags.reference).ltrim('@').str();
    if (auto [file, function] = StringRef(flags.reference).rsplit(':');
        !function.empty() && !module.lookupSymbol(name)) {
      FailureOr<std::string> added = compilation.addSource(readSource(file), function.ltrim('@'));
      if (failed(added))
        return false;
      name = *added;
    }
    if (auto function = module.lookupSymbol<func::FuncOp>(name))
      function.setPublic();
    if ((!name.empty() && !accept(chooseEntryPoint(module, name).moveInto(reference))) ||
        !accept(chooseEntryPoint(module, flags.entry, name).moveInto(entry)))
      return false;
    for (auto function : module.getOps<func::FuncOp>())
      if (function.getName() != entry.name)
        function.setPrivate();
    if (!accept(how.markOutputs(module)))
      return false;
    if (auto function = module.lookupSymbol<func::FuncOp>(name))
      function.setPublic();
    return true;
  }

  bool compile() {
    // The time that --bench reports is that of a real compile.
    if (!accept(compilation.compileAndLoad({.usesCache = !flags.bench, .tellsPerf = flags.perf})
                    .moveInto(code)))
      return false;
    explanation.draws = flags.explains();
    if (compilation.isWatched())
      watcher.emplace(compilation.checkOptions(),
                      flags.explains() || flags.count ? &explanation : nullptr);
    return accept(chooseEntryPoint(compilation.getModule(), entry.name).moveInto(entry)) &&
           accept(code->lookup(entry.symbol).moveInto(function));
  }

  llvm::Error readValues(const cl::list<std::string> &texts, SmallVectorImpl<Array> &arrays) {
    for (const std::string &text : texts) {
      // Each position has a stream of its own.
      llvm::Expected<Array> array =
          readValue(text, flags.seed * 1000003 + arrays.size(), compilation.getContext());
      if (!array)
        return makeError("--{0} {1}: {2}", texts.ArgStr, arrays.size(),
                         llvm::toString(array.takeError()));
      arrays.push_back(std::move(*array));
    }
    return llvm::Error::success();
  }

  llvm::Error bindValues() {
    if (llvm::Error error = readValues(flags.inputs, inputs))
      return error;
    if (llvm::Error error = Invocation::bind(entry, inputs, launcher).moveInto(invocation))
      return error;
    SmallVector<Type> types = invocation.outputTypes();
    for (const cl::list<std::string> *given :
         {std::addressof(flags.outputs), std::addressof(flags.expected)})
      if (!given->empty() && given->size() != types.size())
        return makeError(
            "'{0}' has {1} output(s), but --{2} is given {3} time(s); give one for each "
            "result and piton.out argument",
            entry.name, types.size(), given->ArgStr, given->size());
    if (llvm::Error error = readValues(flags.expected, expected))
      return error;
    for (auto [position, array] : llvm::enumerate(expected))
      if (llvm::Error error = array.adaptedTo(types[position]).moveInto(array))
        return makeError("--expect {0} {1}", position, llvm::toString(std::move(error)));
    return flags.guardPages ? invocation.moveToEndsOfPages() : llvm::Error::success();
  }

  /// It gets copies of the inputs, and its own outputs are then expected.
  bool runReference() {
    if (!reference)
      return true;
    SmallVector<Array, 0> copies;
    for (const Array &input : inputsForReference(invocation, inputs, *reference))
      if (!accept(input.clone().moveInto(copies.emplace_back())))
        return false;
    runtime::Launcher own;
    Invocation call;
    abi::Entry compiled = nullptr;
    runtime::Watcher idle({}, nullptr);
    return accept(chooseEntryPoint(compilation.getModule(), reference->name).moveInto(reference)) &&
           accept(code->lookup(reference->symbol).moveInto(compiled)) &&
           accept(Invocation::bind(*reference, copies, own).moveInto(call)) &&
           acceptRun(call, nullptr,
                     call.run(compiled, {1, flags.threads, false, watcher ? &idle : nullptr})) &&
           accept(call.outputs().moveInto(expected)) && accept(checkReferenceTypes());
  }

  llvm::Error checkReferenceTypes() {
    SmallVector<Type> types = invocation.outputTypes();
    if (types.size() != expected.size())
      return makeError("'{0}' has {1} output(s), but its reference '{2}' has {3}", entry.name,
                       types.size(), reference->name, expected.size());
    for (auto [position, type, array] : llvm::enumerate(types, expected)) {
      Type element = getElementTypeOrSelf(type);
      if (element != array.element && !(element.isIndex() && array.element.isInteger(64)))
        return makeError("output {0} is {1}, but its reference is {2}", position, type,
                         array.typeName());
      array.element = element;
    }
    return llvm::Error::success();
  }

  runtime::LaunchOptions launchOptions() {
    return {flags.blocks, flags.threads, entry.synchronizes, watcher ? &*watcher : nullptr};
  }

  bool acceptRun(const Invocation &call, const runtime::Watcher *found,
                 const runtime::Report *fault) {
    bool namesBlock = (watcher && compilation.checkOptions().checks) || flags.blocks > 1;
    return succeeded(
        emitReports(call, found, fault, namesBlock, [](StringRef message) { complain(message); }));
  }

  bool execute() {
    prepareExplanation(explanation, entry, compilation.getSource().getBufferIdentifier());
    if (watcher)
      describeArguments(invocation, *watcher);
    const runtime::Report *fault = invocation.run(function, launchOptions());
    bool isExplained = !flags.explains() || accept(explain(fault));
    return acceptRun(invocation, watcher ? &*watcher : nullptr, fault) && isExplained;
  }

  llvm::Error explain(const runtime::Report *fault) {
    if (flags.explain.empty()) {
      bool useColour = llvm::sys::Process::StandardOutIsDisplayed() &&
                       llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty();
      (llvm::outs() << runtime::explainAsText(explanation, useColour)).flush();
      return llvm::Error::success();
    }
    std::string page = explanationPage(explanation, *watcher, fault, compilation.getSource());
    OutputFiles files;
    llvm::Error error = files.write(flags.explain, [&](raw_ostream &out) { out << page; });
    return error ? std::move(error) : files.commit();
  }

  static llvm::Error save(const Array &array, StringRef path, OutputFiles &files) {
    for (int64_t position : llvm::seq(array.holdsStrings() ? array.size() : 0))
      if (array.stringAt(position).ends_with('\0'))
        return makeError("cannot write '{0}': string {1} ends in a zero byte, which a .npy file "
                         "would lose; call the function from Python or C instead",
                         path, position);
    return files.write(path, [&](raw_ostream &out) { writeNpy(array, out); });
  }

  llvm::Error deliverOutputs() {
    llvm::Expected<SmallVector<Array, 0>> outputs = invocation.outputs();
    if (!outputs)
      return outputs.takeError();
    OutputFiles files;
    SmallVector<std::string> mismatches;
    for (auto [position, output] : llvm::enumerate(*outputs)) {
      if (!flags.outputs.empty())
        if (llvm::Error error = save(output, flags.outputs[position], files))
          return error;
      if (reference && expected[position].size() == output.size())
        expected[position].shape = output.shape;
      if (!expected.empty())
        if (std::optional<std::string> mismatch =
                describeMismatch(output, expected[position], {flags.rtol, flags.atol}))
          mismatches.push_back(llvm::formatv("output {0} {1}", position, *mismatch));
      if (flags.outputs.empty() && expected.empty()) {
        llvm::outs() << "output " << position << ": " << output.typeName()
                     << (output.shape.empty() ? " = " : " =\n");
        printArray(output, llvm::outs());
        llvm::outs() << '\n';
      }
    }
    if (llvm::Error error = files.commit())
      return error;
    return mismatches.empty() ? llvm::Error::success()
                              : llvm::createStringError(llvm::join(mismatches, "\n"));
  }

  bool benchmark(double compileMilliseconds) {
    using namespace std::chrono_literals;
    runtime::LaunchOptions options = launchOptions();
    options.output = nullptr;
    const runtime::Report *fault = nullptr;
    int64_t calls = 1;
    auto timeBatch = [&] {
      auto start = Clock::now();
      for (int64_t call = 0; call < calls && !fault; ++call)
        fault = invocation.run(function, options);
      return std::chrono::duration<double, std::nano>(Clock::now() - start);
    };
    for (auto warm = Clock::now() + 20ms; !fault && Clock::now() < warm;)
      calls *= timeBatch() < 150us ? 2 : 1;
    std::vector<double> times;
    for (auto end = Clock::now() + 200ms; !fault && (times.size() < 5 || Clock::now() < end);)
      times.push_back(timeBatch().count() / static_cast<double>(calls));
    if (!acceptRun(invocation, nullptr, fault))
      return accept(makeError(
          "that was in a repeated call, which gets the arrays as the last one left them"));
    llvm::sort(times);
    llvm::outs() << llvm::formatv("bench: median_ns={0:F0} min_ns={1:F0} compile_ms={2:F0}\n",
                                  times[times.size() / 2], times.front(), compileMilliseconds);
    return true;
  }

  const RunFlags &flags;
  const SourceOptions &how;
  Compilation compilation;
  EntryPoint entry;
  std::optional<EntryPoint> reference;
  std::optional<LoadedCode> code;
  abi::Entry function = nullptr;
  runtime::Launcher launcher;
  Invocation invocation;
  SmallVector<Array, 0> inputs, expected;
  runtime::Explanation explanation;
  std::optional<runtime::Watcher> watcher;
};

} // namespace

extern "C" int pitonRunMain(int argc, char **argv) {
  return runTool(argv[0], [&]() -> int {
    dropLlvmOptions();
    RunFlags flags;
    if (!flags.parse(argc, argv, kOverview))
      return Misused;
    std::string misuse = flags.findMisuse();
    if (!misuse.empty())
      return complain(misuse, Misused);
    llvm::Expected<PipelineOptions> options = flags.options();
    llvm::Expected<SourceOptions> how = flags.sourceOptions(flags.file, /*isEntryFree=*/true);
    if (llvm::Error error = llvm::joinErrors(options.takeError(), how.takeError()))
      return complain(std::move(error), Misused);
    return Run(flags, *options, *how).perform();
  });
}
