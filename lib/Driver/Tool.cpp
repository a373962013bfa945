// What the command-line tools share.

#include "piton/Driver/Tool.h"
#include "Scheduler.h"

#include "mlir/IR/AsmState.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/WithColor.h"

#include <csignal>
#include <sys/resource.h>
#include <unistd.h>

using namespace piton;
namespace cl = llvm::cl;

#if LLVM_ADDRESS_SANITIZER_BUILD
/// The packaged LLVM is not instrumented, so it never unpoisons what its headers poison here.
extern "C" const char *__asan_default_options() {
  return "allow_user_poisoning=0:detect_container_overflow=0:allocator_may_return_null=1";
}
#endif

static StringRef toolName = "piton";

int piton::complain(const Twine &message, ExitStatus status) {
  llvm::WithColor::error(llvm::errs(), toolName) << message << '\n';
  return status;
}

[[noreturn]] static void giveUp(const char *reason) {
  llvm::errs() << toolName << ": error: " << reason << '\n';
  // Removes the drafts of output files.
  llvm::sys::RunInterruptHandlers();
  _exit(Failed);
}

/// MLIR recurses on chains of aliases and operators, which have no brackets to count. They get a
/// large stack, and a message if they use it up.
static void prepareStack() {
  // Linux leaves at least 128 MiB free below the main stack.
  static rlimit limit;
  getrlimit(RLIMIT_STACK, &limit);
  limit.rlim_cur = std::min<rlim_t>(limit.rlim_max, rlim_t{96} << 20);
  setrlimit(RLIMIT_STACK, &limit);
  // AddressSanitizer has its own handler, and its own stack for it.
  if (LLVM_ADDRESS_SANITIZER_BUILD)
    return;

  static std::array<char, 1 << 16> spare;
  static const char *top = nullptr;
  top = static_cast<const char *>(__builtin_frame_address(0));
  stack_t stack = {.ss_sp = spare.data(), .ss_flags = 0, .ss_size = spare.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action = {};
  action.sa_flags = static_cast<int>(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND);
  action.sa_sigaction = [](int, siginfo_t *fault, void *) {
    auto depth = static_cast<rlim_t>(top - static_cast<const char *>(fault->si_addr));
    if (depth > limit.rlim_cur / 2 && depth < limit.rlim_cur + (1 << 20))
      giveUp("the program nests too deeply: shorten its chains of aliases or affine operators");
  };
  sigaction(SIGSEGV, &action, nullptr);
}

int piton::runTool(const char *programPath, function_ref<int()> body) {
  toolName = llvm::sys::path::filename(programPath);
  std::set_new_handler([] { giveUp("out of memory"); });
  llvm::install_bad_alloc_error_handler(
      [](void *, const char *, bool) { giveUp("out of memory"); });
  llvm::install_fatal_error_handler([](void *, const char *reason, bool) { giveUp(reason); });
  // Blocked, these make a write fail instead.
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGPIPE);
  sigaddset(&blocked, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
  cl::SetVersionPrinter([](raw_ostream &out) {
    out << toolName << " " PITON_VERSION " (LLVM " LLVM_VERSION_STRING ")\n";
  });

  prepareStack();
  int status = body();

  llvm::outs().flush();
  std::error_code problem = llvm::outs().error();
  if (problem || std::ferror(stdout) != 0)
    status =
        complain("cannot write to standard output" + (problem ? ": " + problem.message() : ""));
  llvm::outs().clear_error();
  llvm::errs().clear_error();
  return status;
}

void piton::dropLlvmOptions() {
  limitScheduler();
  SmallVector<cl::Option *> options;
  for (auto &[name, option] : cl::getRegisteredOptions())
    if (name == option->ArgStr &&
        !llvm::is_contained({"h", "help", "help-hidden", "version", "color"}, name))
      options.push_back(option);
  for (cl::Option *option : options)
    option->removeArgument();
}

cl::OptionCategory &piton::toolOptions() {
  static cl::OptionCategory category("Piton options");
  return category;
}

SourceFlags::SourceFlags()
    : includeFolders("I", cl::Prefix, cl::value_desc("DIR"), cl::cat(toolOptions()),
                     cl::desc("For C++: a folder to look for headers in")),
      macros("D", cl::Prefix, cl::value_desc("NAME[=VALUE]"), cl::cat(toolOptions()),
             cl::desc("For C++: a macro to define")),
      outs("out", cl::value_desc("NAME"), cl::cat(toolOptions()),
           cl::desc("Once for each parameter that is an output, by name or position (default: "
                    "those marked piton.out; for C++, those that the kernel may write)")),
      entry("entry", cl::value_desc("NAME"), cl::cat(toolOptions()),
            cl::desc("The function or kernel to use, where there are several")),
      tilingHeader("tiling", cl::value_desc("FILE.h"), cl::cat(toolOptions()),
                   cl::desc("For C++: the host's header that defines the tiling struct")),
      tilingKey("tiling-key", cl::value_desc("N"), cl::init("0"), cl::cat(toolOptions()),
                cl::desc("For C++: the key that TILING_KEY_IS is true for (default: 0)")) {}

llvm::Expected<SourceOptions> SourceFlags::sourceOptions(StringRef file, bool isEntryFree) const {
  auto listed = [](const cl::list<std::string> &flag) {
    return std::vector(flag.begin(), flag.end());
  };
  SourceOptions options{{listed(includeFolders), listed(macros), tilingHeader}, listed(outs)};
  if (!entry.empty() && (!isEntryFree || ascendc::isSourceName(file)))
    options.cpp.kernels = {entry};
  if (llvm::Error error = options.setFlag("--tiling-key=" + tilingKey).takeError())
    return error;
  if (llvm::Error error = options.checkFor(file))
    return error;
  return options;
}

CompileFlags::CompileFlags()
    : file(cl::Positional, cl::Required, cl::desc("FILE"), cl::cat(toolOptions())),
      cpu("cpu", cl::value_desc("NAME"),
          cl::desc("The CPU to compile for, as LLVM names it (default: this machine's)"),
          cl::cat(toolOptions())),
      level("O", cl::Prefix, cl::init('2'), cl::value_desc("0|2"),
            cl::desc("-O0 lowers each op alone and plainly; -O2 (default) fuses and vectorizes"),
            cl::cat(toolOptions())),
      remarks("remarks", cl::desc("Say at each line which ops are fused, and why others are not"),
              cl::cat(toolOptions())) {}

bool CompileFlags::parse(int argc, char **argv, StringRef overview) {
  registerAsmPrinterCLOptions();
  registerMLIRContextCLOptions();
  registerPassManagerCLOptions();
  registerDefaultTimingManagerCLOptions();
  cl::HideUnrelatedOptions(toolOptions());
  if (!cl::ParseCommandLineOptions(argc, argv, overview, &llvm::errs()))
    return false;
  if (level != '0' && level != '2')
    complain("the optimisation level is -O0 or -O2", Misused);
  return level == '0' || level == '2';
}

PipelineOptions CompileFlags::pipelineOptions() const {
  return {.optimize = level != '0', .remarks = remarks, .cpu = cpu};
}
