// Names and literals that are safe in C++.

#include "Names.h"
#include "piton/Device/AscendC.h"

#include "clang/Basic/IdentifierTable.h"
#include "clang/Basic/LangOptions.h"
#include "llvm/ADT/StringExtras.h"

#include <charconv>
#include <cmath>

namespace piton::device {

std::string identifier(StringRef text) {
  std::string name;
  for (char letter : text)
    if (llvm::isAlnum(letter) || (!name.empty() && name.back() != '_'))
      name += llvm::isAlnum(letter) ? letter : '_';
  return StringRef(name).rtrim('_').str();
}

static bool isKeyword(StringRef name) {
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus20 = 1;
  language.Bool = language.WChar = language.Char8 = language.CXXOperatorNames =
      language.GNUKeywords = 1;
  static const clang::IdentifierTable keywords(language);
  auto known = keywords.find(name);
  return known != keywords.end() && known->second->getTokenID() != clang::tok::identifier;
}

/// The API's names start with a capital, and its macros have no other letters, but for a few.
bool Names::isReserved(StringRef name) const {
  bool mayBeMacro = name.size() > 2 && llvm::none_of(name, llvm::isLower);
  return isKeyword(name) || mayBeMacro ||
         (llvm::isUpper(name[0]) && reserved && mentions(*reserved, name)) ||
         name.ends_with("_t") ||
         llvm::is_contained({"abs", "ascendc_assert", "assert", "errno", "g_coreType", "half",
                             "likely", "linux", "main", "offsetof", "printf", "sqrt", "std", "unix",
                             "unlikely", "min", "max"},
                            name);
}

std::string Names::take(StringRef wanted, StringRef otherwise) {
  std::string base = identifier(wanted);
  if (base.empty() || llvm::isDigit(base[0]) || (!reserved && llvm::isUpper(base[0])))
    base = otherwise;
  if (isReserved(base))
    base += '_';
  std::string name = base;
  auto isTaken = [&](const llvm::StringSet<> &scope) { return scope.contains(name); };
  for (int copy = 2; llvm::any_of(scopes, isTaken); ++copy)
    name = base + (llvm::isDigit(base.back()) ? "_" : "") + std::to_string(copy);
  scopes.back().insert(name);
  return name;
}

std::string Names::takeForVariable(StringRef wanted, StringRef otherwise) {
  std::string plain = identifier(wanted);
  // MLIR's printer numbers the values that share a name.
  if (auto [stem, number] = StringRef(plain).rsplit('_');
      !number.empty() && llvm::all_of(number, llvm::isDigit))
    plain = stem.str();
  std::string name = llvm::convertToCamelFromSnakeCase(plain);
  if (!name.empty())
    name[0] = llvm::toLower(name[0]);
  return take(name, otherwise);
}

std::string stringLiteral(StringRef text) {
  std::string literal;
  llvm::raw_string_ostream out(literal);
  (out << '"').write_escaped(text) << '"';
  return literal;
}

std::string floatLiteral(float number) {
  if (std::isinf(number))
    return number < 0 ? "-kInfinity" : "kInfinity";
  std::array<char, 32> digits = {};
  std::string text(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
  return text + (text.find_first_of(".e") == std::string::npos ? ".0f" : "f");
}

bool mentions(StringRef code, StringRef name) {
  auto isWordLetter = [](char letter) { return llvm::isAlnum(letter) || letter == '_'; };
  for (bool isInString = false; !code.empty();) {
    StringRef word = code.take_while(isWordLetter);
    if (word == name && !isInString)
      return true;
    isInString ^= code[0] == '"';
    code = code.substr(code[0] == '\\' ? 2 : std::max<size_t>(word.size(), 1));
  }
  return false;
}

} // namespace piton::device
