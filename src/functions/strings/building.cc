// Functions that join strings or rewrite their characters.

#include <algorithm>
#include <array>
#include <unordered_map>

#include "common/utf8.h"
#include "functions/cast.h"
#include "functions/scratch_kernel.h"
#include "functions/strings/binding.h"
#include "functions/strings/letter_case.h"

namespace skep {
namespace {

using std::string_view;

bool AnyIsNull(RowArgs args, size_t row) {
  return std::ranges::any_of(args, [&](const ColumnView& arg) { return arg.IsNull(row); });
}

ExprPtr BindConcatArrays(Call& call) {
  std::vector<DataType> types;
  for (size_t i = 0; i < call.size(); ++i) {
    types.push_back(call.Type(i));
    if (!types.back().Is(kArray)) call.Reject(i, "an array, like the first");
  }
  const std::optional<DataType> type = CommonType(types);
  if (!type) throw SqlError(kTypeMismatch, "The arrays given to `concat` have no element type in common");
  Exprs arrays;
  for (const ExprPtr& array : call.Args()) arrays.push_back(call.Cast(array, *type));
  return VariadicRowCall(*type, std::move(arrays), [](Column& out, RowArgs args, size_t row) {
    if (AnyIsNull(args, row)) return out.AppendNull();
    size_t length = 0;
    for (const ColumnView& array : args) {
      const ListEntry list = array.GetList(row);
      CheckArrayLength(length += list.length);
      out.child(0).AppendRange(array.children[0], list.offset, list.length);
    }
    out.FinishList();
  });
}

ExprPtr BindConcat(Call& call) {
  if (call.size() == 0) return MakeLiteral(Value::String(""));
  if (call.Type(0).Is(kArray)) return BindConcatArrays(call);
  const TypeKind kind = StringOrBinary(call);
  return VariadicRowCall(kind, ArgsFrom(call, 0, kind),
                         [buffer = std::string()](Column& out, RowArgs args, size_t row) mutable {
                           if (AnyIsNull(args, row)) return out.AppendNull();
                           buffer.clear();
                           for (const ColumnView& arg : args) {
                             buffer += arg.GetString(row);
                             CheckStringSize(buffer.size());
                           }
                           out.AppendString(buffer);
                         });
}

class JoinWithSeparator {
 public:
  void operator()(Column& out, RowArgs args, size_t row) {
    if (args[0].IsNull(row)) return out.AppendNull();
    const string_view separator = args[0].GetString(row);
    buffer_.clear();
    for (const ColumnView& arg : args.subspan(1)) {
      if (!arg.type->Is(kArray)) {
        Add(separator, arg, row);
      } else if (!arg.IsNull(row)) {
        const ListEntry list = arg.GetList(row);
        for (size_t i = list.offset; i < list.end(); ++i) Add(separator, arg.children[0], i);
      }
    }
    out.AppendString(string_view(buffer_).substr(std::min(separator.size(), buffer_.size())));
  }

 private:
  void Add(string_view separator, const ColumnView& column, size_t row) {
    if (column.IsNull(row)) return;
    buffer_ += separator;
    buffer_ += column.GetString(row);
    CheckStringSize(buffer_.size());
  }

  std::string buffer_;
};

ExprPtr BindConcatWs(Call& call) {
  Exprs args = {call.Arg(0, kString)};
  for (size_t i = 1; i < call.size(); ++i) {
    args.push_back(call.Arg(i, call.Type(i).Is(kArray) ? DataType::Array(kString) : kString));
  }
  return VariadicRowCall(kString, std::move(args), JoinWithSeparator());
}

ExprPtr BindElt(Call& call) {
  const TypeKind kind = StringOrBinary(call, 1);
  Exprs operands = ArgsFrom(call, 1, kind);
  operands.insert(operands.begin(), call.Arg(0, kInt));
  return VariadicRowCall(kind, std::move(operands), [](Column& out, RowArgs args, size_t row) {
    const int32_t index = args[0].IsNull(row) ? 0 : args[0].Get<int32_t>(row);
    index >= 1 && std::cmp_less(index, args.size()) ? out.AppendFrom(args[index], row) : out.AppendNull();
  });
}

void Repeat(std::string& out, string_view text, int32_t times) {
  if (times <= 0 || text.empty()) return;
  const size_t size = text.size() * times;
  CheckStringSize(size);
  out.reserve(size);
  out += text;
  while (out.size() < size) out.append(out, 0, size - out.size());
}

void Spaces(std::string& out, int32_t count) { Repeat(out, " ", count); }

void ReverseString(std::string& out, string_view text) {
  out.resize(text.size());
  if (utf8::IsAscii(text)) {
    std::ranges::reverse_copy(text, out.begin());
    return;
  }
  for (size_t at = 0, next = 0; at < text.size(); at = next) {
    next = utf8::Skip(text, at);
    text.copy(out.data() + text.size() - next, next - at, at);
  }
}

void ReverseArray(Column& out, Cell array) {
  const ListEntry list = array.column->GetList(array.row);
  for (size_t i = list.end(); i > list.offset; --i) out.child(0).AppendFrom(array.column->children[0], i - 1);
  out.FinishList();
}

ExprPtr BindReverse(Call& call) {
  if (call.Type(0).Is(kArray)) return RowCall<ReverseArray>(call.Type(0), call.Args());
  return BindKernel<ReverseString, kString, kString>(call);
}

void Replace(std::string& out, string_view text, string_view search, string_view replacement) {
  for (size_t found = 0; !search.empty() && (found = text.find(search)) != string_view::npos;) {
    out += text.substr(0, found);
    out += replacement;
    CheckStringSize(out.size());
    text.remove_prefix(found + search.size());
  }
  out += text;
}

ExprPtr BindReplace(Call& call) {
  call.Default(2, Value::String(""));
  return BindKernel<Replace, kString, kString, kString, kString>(call);
}

class Translator {
 public:
  void operator()(std::string& out, string_view text, string_view from, string_view to) {
    if (from != from_ || to != to_) Learn(from, to);
    for (size_t at = 0; at < text.size();) {
      const char32_t character = utf8::Next(text, at);
      const char32_t mapped = Map(character);
      if (mapped == kUnchanged) {
        utf8::Append(out, character);
      } else if (mapped != kDropped) {
        utf8::Append(out, mapped);
      }
    }
  }

 private:
  static constexpr char32_t kUnchanged = 0;
  static constexpr char32_t kDropped = 0x110000;

  char32_t Map(char32_t character) const {
    if (character < ascii_.size()) return ascii_[character];
    const auto found = others_.find(character);
    return found == others_.end() ? kUnchanged : found->second;
  }

  // A character's first mention counts.
  void Learn(string_view from, string_view to) {
    from_ = from;
    to_ = to;
    ascii_ = {};
    others_.clear();
    for (size_t i = 0, j = 0; i < from.size();) {
      const char32_t source = utf8::Next(from, i);
      const char32_t target = j < to.size() ? utf8::Next(to, j) : 0;
      char32_t& slot = source < ascii_.size() ? ascii_[source] : others_[source];
      if (slot == kUnchanged) slot = target == 0 ? kDropped : target;
    }
  }

  std::string from_;
  std::string to_;
  std::array<char32_t, 128> ascii_ = {};
  std::unordered_map<char32_t, char32_t> others_;
};

ExprPtr BindTranslate(Call& call) { return ScratchRowCall(kString, ArgsFrom(call, 0, kString), Translator()); }

void Chr(std::string& out, int64_t code) {
  if (code >= 0) utf8::Append(out, code & 0xFF);
}

void Quote(std::string& out, string_view text) {
  out += '\'';
  Replace(out, text, "'", "\\'");
  out += '\'';
}

constexpr Function kFunctions[] = {
    {"concat", "[value, ...]", "Joins strings, binaries or arrays. NULL if any of them is.", BindConcat},
    {"concat_ws", "sep[, str, ...]", "Joins strings and arrays of strings with a separator, skipping NULLs.",
     BindConcatWs},
    {"elt", "n, first[, other, ...]", "The n-th of the other arguments, from 1; NULL if there is none.", BindElt},
    {"repeat", "str, n", "A string, n times over.", BindKernel<Repeat, kString, kString, kInt>},
    {"space", "n", "A string of n spaces.", BindKernel<Spaces, kString, kInt>},
    {"reverse", "value", "A string's characters, or an array's elements, from last to first.", BindReverse},
    {"replace", "str, search[, replace]", "Replaces every occurrence of a substring, or removes it.", BindReplace},
    {"translate", "input, from, to",
     "Replaces each character of `from` by the one at its place in `to`, or removes it if there is none.",
     BindTranslate},
    {"upper ucase", "str", "A string in upper case.", BindKernel<UpperCase, kString, kString>},
    {"lower lcase", "str", "A string in lower case.", BindKernel<LowerCase, kString, kString>},
    {"initcap", "str", "Capitalises each space-separated word, and puts the rest of it in lower case.",
     BindKernel<TitleCase, kString, kString>},
    {"chr char", "n", "The Latin-1 character with the code n modulo 256; empty if n is negative.",
     BindKernel<Chr, kString, kBigInt>},
    {"quote", "str", "A string in single quotes, with a backslash before each single quote in it.",
     BindKernel<Quote, kString, kString>},
};

}  // namespace

void AddStringBuildingFunctions(FunctionTable& table) { table.Add("Strings", kFunctions); }

}  // namespace skep
