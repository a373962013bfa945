// Gives ops their Ascend C names in messages.

#include "piton/Frontend/AscendC/Frontend.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"

using namespace piton;

std::string ascendc::apiNameOf(StringRef mnemonic) {
  StringRef irregular = llvm::StringSwitch<StringRef>(mnemonic)
                            .Cases({"alloc", "queue"}, "InitBuffer")
                            .Cases({"enque", "enque_between"}, "EnQue")
                            .Cases({"cast_to_int4", "cast_from_int4"}, "Cast")
                            .Case("deque", "DeQue")
                            .Case("reset_pipe", "TPipe::Reset")
                            .Case("slice", "operator[]")
                            .Case("softmax", "SoftMax")
                            .Case("unpad", "UnPad")
                            .Default("");
  if (!irregular.empty())
    return irregular.str();
  mnemonic.consume_front("bitwise_");
  std::string name;
  for (StringRef word : llvm::split(mnemonic, '_'))
    name += llvm::is_contained({"id", "ib", "5hd"}, word)
                ? word.upper()
                : word.take_front().upper() + word.substr(1).str();
  return name;
}

/// What `lt`'s messages say in its own syntax, and what to say in its place.
static constexpr std::pair<StringLiteral, StringLiteral> kPhrases[] = {
    {"has at\\(-?[0-9]+\\) in a view of [0-9]+ elements; that is", "accesses"},
    {"has at\\((-?[0-9]+)\\) in a view of ([0-9]+) elements", "accesses element \\1 of \\2"},
    {"^use an index of at least 0 and below [0-9]+", "keep the access within its array or buffer"},
    {"this !lt\\.tensor<.*>", "which is made here"},
    {"this !lt\\.queue<.*>", "whose buffers are made here"},
    {"^this code has a step", "this loop has a step"},
    {"a fill value and pad\\(\\.\\.\\.\\)", "isPad, and a padding that is not 0"}};

static std::string withoutClauses(std::string text) {
  static const llvm::Regex flag("(Flag|EnQue) pipes\\(([a-z0-9]+), ([a-z0-9]+)\\)( id\\(N\\))?");
  static const llvm::Regex barrier("PipeBarrier pipe\\(([a-z0-9]+)\\)");
  auto replace = [&](StringRef part, const std::string &by) {
    text.replace(part.data() - text.data(), part.size(), by);
  };
  SmallVector<StringRef, 5> parts;
  while (flag.match(text, &parts))
    replace(parts[0], parts[1] == "EnQue"
                          ? "EnQue<from, to>"
                          : "Flag<HardEvent::" + parts[2].upper() + "_" + parts[3].upper() + ">");
  if (barrier.match(text, &parts))
    replace(parts[0], "PipeBarrier<PIPE_" + parts[1].upper() + ">()");
  for (auto [pattern, phrase] : kPhrases)
    text = llvm::Regex(pattern).sub(phrase, text);
  return text;
}

std::string ascendc::withApiNames(std::string_view message) {
  StringRef text = message == "cpp.pointer" ? "pointer" : message;
  static const llvm::Regex subject("^'([a-z]+)\\.([a-z0-9_]+)' op ");
  static const llvm::Regex mention("(^|[ '])lt\\.([a-z0-9_]+)");
  std::string result;
  SmallVector<StringRef, 3> parts;
  if (subject.match(text, &parts)) {
    bool isCall = parts[1] == "lt" && parts[2] != "require";
    result = isCall ? "'" + apiNameOf(parts[2]) + "' " : "this code ";
    text = text.drop_front(parts[0].size());
  }
  while (mention.match(text, &parts)) {
    result += StringRef(text.begin(), parts[1].end() - text.begin()).str() + apiNameOf(parts[2]);
    text = text.drop_front(parts[0].end() - text.begin());
  }
  return withoutClauses(result + text.str());
}

void ascendc::useApiNames(Diagnostic &diagnostic) {
  Diagnostic renamed(diagnostic.getLocation(), diagnostic.getSeverity());
  renamed << withApiNames(diagnostic.str());
  for (const Diagnostic &note : diagnostic.getNotes())
    renamed.attachNote(note.getLocation()) << withApiNames(note.str());
  diagnostic = std::move(renamed);
}
