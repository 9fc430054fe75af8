#include <algorithm>

#include "common/binary_text.h"
#include "common/characters.h"
#include "common/utf8.h"
#include "functions/regex/matcher.h"
#include "functions/scratch_kernel.h"
#include "functions/strings/binding.h"
#include "functions/urls/url.h"

namespace skep {
namespace {

using std::string_view;

constexpr ErrorKind kCannotDecodeUrl{"CANNOT_DECODE_URL", "22546"};

Url::Part PartNamed(const Url& url, string_view name) {
  if (name == "HOST") return url.host;
  if (name == "PATH") return url.path;
  if (name == "QUERY") return url.query;
  if (name == "REF") return url.fragment;
  if (name == "PROTOCOL") return url.scheme;
  if (name == "FILE") return url.file;
  if (name == "AUTHORITY") return url.authority;
  return name == "USERINFO" ? url.user_info : std::nullopt;
}

/// In both Spark and Hive, the key is a regular expression.
class QueryReader {
 public:
  Url::Part Find(string_view query, string_view key) {
    if (!std::ranges::all_of(key, IsWordCharacter)) {
      matcher_.Start(Format("(&|^){}=([^&]*)", key), query);
      if (matcher_.group_count() < 2) {
        throw SqlError(kInvalidArgument, "The key '{:.100}' is a regular expression that hides the value after it",
                       key);
      }
      return matcher_.Find() ? Url::Part(matcher_.Group(2)) : std::nullopt;
    }
    while (true) {
      const string_view pair = query.substr(0, query.find('&'));
      if (pair.starts_with(key) && pair.substr(key.size()).starts_with('=')) return pair.substr(key.size() + 1);
      if (pair.size() == query.size()) return std::nullopt;
      query.remove_prefix(pair.size() + 1);
    }
  }

 private:
  RegexMatcher matcher_;
};

Url::Part ParseUrl(string_view text, string_view part) {
  return ParseUri(text).and_then([&](const Url& url) { return PartNamed(url, part); });
}

ExprPtr BindParseUrl(Call& call) {
  if (call.size() == 2) return BindKernel<ParseUrl, kString, kString, kString>(call);
  return ScratchRowCall(kString, ArgsFrom(call, 0, kString),
                        [reader = QueryReader()](string_view text, string_view part, string_view key) mutable {
                          const Url::Part query = part == "QUERY" ? ParseUrl(text, part) : std::nullopt;
                          return query ? reader.Find(*query, key) : std::nullopt;
                        });
}

ExprPtr BindParseUrlTuple(Call& call) {
  return MakeTupleGenerator(call, [](DataType type, Exprs operands) {
    return VariadicRowCall(
        std::move(type), std::move(operands), [reader = QueryReader()](Column& out, RowArgs args, size_t row) mutable {
          constexpr string_view kKeyPrefix = "QUERY:";
          const auto url = args[0].IsNull(row) ? std::nullopt : ParseLenientUrl(args[0].GetString(row));
          for (size_t i = 1; i < args.size(); ++i) {
            const string_view name = args[i].IsNull(row) ? "" : args[i].GetString(row);
            Url::Part part = url ? PartNamed(*url, name) : std::nullopt;
            if (url && url->query && name.starts_with(kKeyPrefix)) {
              part = reader.Find(*url->query, name.substr(kKeyPrefix.size()));
            }
            row_kernel::Write(part, out.child(0).child(i - 1));
          }
          out.child(0).FinishStruct();
          out.FinishList();
        });
  });
}

void UrlEncode(std::string& out, string_view text) {
  for (const char c : text) {
    if (IsWordCharacter(c) || c == '.' || c == '-' || c == '*') {
      out += c;
    } else if (c == ' ') {
      out += '+';
    } else {
      out += '%';
      AppendHex(out, {&c, 1});
    }
  }
}

bool Unescape(std::string& out, string_view text) {
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '%') {
      out += text[at] == '+' ? ' ' : text[at];
    } else if (text.size() - at > 2 && DecodeHex(out, text.substr(at + 1, 2))) {
      at += 2;
    } else {
      return false;
    }
  }
  if (!utf8::IsValid(out)) utf8::AppendValid(out, std::exchange(out, {}));
  return true;
}

ExprPtr BindUrlDecode(Call& call) {
  return RowCall(kString, {call.Arg(0, kString)}, [is_try = IsTry(call)](std::string& out, string_view text) {
    const bool ok = Unescape(out, text);
    if (ok || is_try) return ok;
    throw SqlError(kCannotDecodeUrl, "In '{:.100}', a % is not followed by two hexadecimal digits", text);
  });
}

constexpr Function kFunctions[] = {
    {"parse_url try_parse_url", "url, part[, key]",
     "A URL's HOST, PATH, QUERY, REF, PROTOCOL, FILE, AUTHORITY or USERINFO, or one key's value in its QUERY. "
     "NULL if the URL is malformed.",
     BindParseUrl},
    {"parse_url_tuple", "url, part[, other, ...]", "One row of several parts of a URL. 'QUERY:key' is a key's value.",
     BindParseUrlTuple, FunctionKind::kGenerator},
    {"url_encode", "str", "A string as a web form encodes it.", BindKernel<UrlEncode, kString, kString>},
    {"url_decode", "str", "Undoes `url_encode`.", BindUrlDecode},
    {"try_url_decode", "str", "`url_decode`, with NULL in place of an error.", BindUrlDecode},
};

}  // namespace

void AddUrlFunctions(FunctionTable& table) { table.Add("URLs", kFunctions); }

}  // namespace skep
