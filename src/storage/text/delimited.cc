// LazySimpleSerDe and MultiDelimitSerDe.

#include <algorithm>
#include <array>
#include <bit>

#include "common/error.h"
#include "common/strings.h"
#include "common/utf8.h"
#include "storage/text/charset.h"
#include "storage/text/hive_values.h"
#include "storage/text/records.h"

namespace skep::storage {
namespace {

constexpr size_t kNone = std::string_view::npos;

struct Syntax {
  /// Between the columns.
  std::string delimiter;
  /// By depth, from 1.
  std::string separators{"\0\2\3\4\5\6\7\10\13\16\17\20\21\22\23\24\25\26\27\30\31\32\34\35\36\37", 26};
  std::string null_text;
  std::optional<char> escape;
  bool last_column_takes_rest = false;

  std::string_view SeparatorAt(size_t depth) const {
    if (depth >= separators.size()) throw SqlError(kUnsupported, "A type is nested too deeply for delimited text");
    return depth == 0 ? std::string_view(delimiter) : std::string_view(&separators[depth], 1);
  }
};

/// Hive takes a number for the byte's value, and otherwise the low byte of the first character.
std::optional<char> ByteOf(const std::optional<std::string>& text) {
  if (!text || text->empty()) return std::nullopt;
  const std::optional<int64_t> number = ParseInteger(*text);
  if (number && *number >= INT8_MIN && *number <= INT8_MAX) return static_cast<char>(*number);
  size_t at = 0;
  const char32_t character = utf8::Next(*text, at);
  return character == utf8::kReplacement ? text->front() : static_cast<char>(character);
}

Syntax SyntaxOf(const FileFormat& format) {
  Syntax syntax{.null_text = format.Get("serialization.null.format", "\\N"),
                .last_column_takes_rest = format.GetBool("serialization.last.column.takes.rest", false)};
  const std::string delimiter = format.Get("field.delim", format.Get("serialization.format", ""));
  const std::string charset = format.Get("serialization.encoding", "UTF-8");
  if (format.kind == FormatKind::kMultiDelimited) {
    syntax.delimiter = format.Get("field.delim", "");
    if (syntax.delimiter.empty()) throw SqlError(kInvalidSetting, "MultiDelimitSerDe needs the property field.delim");
  } else if (const char byte = ByteOf(delimiter).value_or('\1'); byte >= 0 || IsUtf8(charset)) {
    syntax.delimiter = byte;
  } else if (ParseInteger(delimiter)) {
    utf8::Append(syntax.delimiter, static_cast<unsigned char>(byte));
  } else {
    syntax.delimiter = delimiter.substr(0, utf8::Offset(delimiter, 1));
  }
  // Hive misspelt the key until version 3.
  syntax.separators[1] = ByteOf(format.Get("collection.delim", format.Get("colelction.delim", ""))).value_or('\2');
  syntax.separators[2] = ByteOf(format.Find("mapkey.delim")).value_or('\3');
  if (const auto escape = format.Find("escape.delim")) syntax.escape = ByteOf(escape).value_or('\\');
  return syntax;
}

/// Finds the delimiters of a padded line, eight bytes at a time.
class DelimiterScanner {
 public:
  DelimiterScanner(std::string_view line, char delimiter)
      : line_(line), pattern_(kLowBits * static_cast<unsigned char>(delimiter)), matches_(MatchesAt(0)) {}

  /// The end of the next field.
  size_t Next() {
    while (matches_ == 0) {
      word_ += sizeof(uint64_t);
      if (word_ >= line_.size()) return line_.size();
      matches_ = MatchesAt(word_);
    }
    const size_t position = word_ + std::countr_zero(matches_) / 8;
    matches_ &= matches_ - 1;
    return std::min(position, line_.size());
  }

 private:
  static constexpr uint64_t kLowBits = 0x0101010101010101;
  static constexpr uint64_t kSevenBits = kLowBits * 0x7F;

  uint64_t MatchesAt(size_t position) const {
    uint64_t word = 0;
    std::memcpy(&word, line_.data() + position, sizeof word);
    word ^= pattern_;
    return ~(((word & kSevenBits) + kSevenBits) | word | kSevenBits);
  }

  std::string_view line_;
  uint64_t pattern_;
  uint64_t matches_;
  size_t word_ = 0;
};

class DelimitedParser final : public RecordParser {
 public:
  DelimitedParser(const Syntax& syntax, const FileFormat& format, const ReadRequest& request)
      : syntax_(syntax), values_(format, ServerZone(*request.source)), wanted_(request.columns) {
    if (!wanted_.empty()) ends_.resize(std::ranges::max(wanted_) + 1);
    takes_rest_ = syntax.last_column_takes_rest && ends_.size() == request.source->data_columns().size();
  }

  size_t Parse(std::string_view line, std::span<Column> columns) override {
    if (wanted_.empty()) return 1;
    has_escapes_ = syntax_.escape && line.contains(*syntax_.escape);
    const size_t fields = FindFields(line);
    for (size_t i = 0; i < columns.size(); ++i) {
      const size_t field = wanted_[i];
      if (field >= fields) {
        columns[i].AppendNull();
        continue;
      }
      const size_t start = field == 0 ? 0 : ends_[field - 1] + syntax_.delimiter.size();
      Append({line.data() + start, ends_[field] - start}, 1, columns[i]);
    }
    return 1;
  }

 private:
  size_t FindFields(std::string_view line) {
    size_t fields = 0;
    if (syntax_.delimiter.size() == 1 && !has_escapes_) {
      DelimiterScanner scanner(line, syntax_.delimiter[0]);
      while ((ends_[fields++] = scanner.Next()) < line.size() && fields < ends_.size()) {
      }
    } else {
      for (size_t start = 0; start <= line.size() && fields < ends_.size(); ++fields) {
        ends_[fields] = std::min(Find(line, syntax_.delimiter, start), line.size());
        start = ends_[fields] + syntax_.delimiter.size();
      }
    }
    if (takes_rest_) ends_.back() = line.size();
    return fields;
  }

  size_t Find(std::string_view text, std::string_view separator, size_t start = 0) const {
    if (!has_escapes_) return text.find(separator, start);
    for (size_t at = start; at < text.size(); at += text[at] == *syntax_.escape ? 2 : 1) {
      if (text.substr(at).starts_with(separator)) return at;
    }
    return kNone;
  }

  /// The text up to the separator, which is taken off `rest`. After the last piece, `rest` is nothing.
  std::string_view TakePiece(std::optional<std::string_view>& rest, size_t depth) const {
    const std::string_view text = *rest;
    const size_t end = Find(text, syntax_.SeparatorAt(depth));
    rest = end == kNone ? std::nullopt : std::optional(text.substr(end + 1));
    return text.substr(0, end);
  }

  void Append(std::string_view text, size_t depth, Column& out) {
    if (text == syntax_.null_text) return out.AppendNull();
    if (out.type().IsNested()) return AppendNested(text, depth, out);
    if (!has_escapes_ || !text.contains(*syntax_.escape)) return void(values_.Append(text, true, out));
    unescaped_.clear();
    for (size_t at = 0; at < text.size(); ++at) {
      const bool is_escaped = text[at] == *syntax_.escape && at + 1 < text.size();
      const char letter = text[at += is_escaped];
      unescaped_ += is_escaped && letter == 'n' ? '\n' : is_escaped && letter == 'r' ? '\r' : letter;
    }
    values_.Append(unescaped_, false, out);
  }

  void AppendNested(std::string_view text, size_t depth, Column& out) {
    std::optional<std::string_view> rest = text;
    if (out.type().Is(kStruct)) {
      for (size_t i = 0, count = out.type().fields().size(); i < count; ++i) {
        if (!rest) {
          out.child(i).AppendNull();
        } else {
          const bool takes_rest = syntax_.last_column_takes_rest && i + 1 == count;
          Append(takes_rest ? *rest : TakePiece(rest, depth), depth + 1, out.child(i));
        }
      }
      return out.FinishStruct();
    }
    const size_t first = out.child(0).size();
    while (rest && !text.empty()) {
      const std::string_view item = TakePiece(rest, depth);
      out.type().Is(kMap) ? AppendEntry(item, depth, out.child(0)) : Append(item, depth + 1, out.child(0));
    }
    out.type().Is(kMap) ? FinishMap(out, first, RepeatedKey::kFirstWins) : out.FinishList();
  }

  void AppendEntry(std::string_view text, size_t depth, Column& entries) {
    std::optional<std::string_view> value = text;
    Append(TakePiece(value, depth + 1), depth + 2, entries.child(0));
    value ? Append(*value, depth + 2, entries.child(1)) : entries.child(1).AppendNull();
    entries.FinishStruct();
  }

  const Syntax& syntax_;
  HiveValueParser values_;
  const std::vector<size_t>& wanted_;
  std::vector<size_t> ends_;  // Of the line's fields, as far as the last that is wanted.
  bool takes_rest_;
  bool has_escapes_ = false;
  std::string unescaped_;
};

class DelimitedPrinter final : public RecordPrinter {
 public:
  DelimitedPrinter(const Syntax& syntax, const WriteTarget& target, bool refuses_delimiters)
      : syntax_(syntax), fields_(target.data_columns()), zone_(ServerZone(target)) {
    CheckTextTypes(fields_);
    refuses_null_ = refuses_delimiters && syntax.null_text.contains(syntax.delimiter);
    if (!refuses_delimiters && !syntax.escape) return;
    for (size_t depth = 0; depth < syntax.separators.size(); ++depth)
      Roles(syntax.SeparatorAt(depth)[0]) |= 1U << depth;
    Roles('\n') |= kAlways;
    Roles('\r') |= kAlways;
    if (syntax.escape) Roles(*syntax.escape) |= kAlways;
    for (char byte = ' '; byte <= 'z'; ++byte) {
      if (isalnum(byte) || std::string_view(" +-.:/='").contains(byte)) roles_in_other_types_ |= Roles(byte);
    }
  }

  void Print(const ColumnView& record, size_t row, std::string& out) override {
    const std::span<const ColumnView> columns = record.children;
    for (column_ = 0; column_ < columns.size(); ++column_) {
      if (column_ > 0) syntax_.delimiter.size() == 1 ? out += syntax_.delimiter[0] : out += syntax_.delimiter;
      const bool takes_rest = syntax_.last_column_takes_rest && column_ + 1 == columns.size();
      Append(columns[column_], row, 1, takes_rest ? kAlways : kAlways | 1, out);
    }
  }

 private:
  static constexpr uint32_t kAlways = 1U << 31;

  uint32_t& Roles(char byte) { return roles_[static_cast<unsigned char>(byte)]; }

  /// `reserved` has a bit for each depth whose separator would end this value.
  void Append(const ColumnView& column, size_t row, size_t depth, uint32_t reserved, std::string& out) {
    if (column.IsNull(row)) {
      if (refuses_null_) {
        throw SqlError(kInvalidArgument,
                       "A NULL of {} would not read back, as the table spells it with its delimiter. Declare another "
                       "spelling with NULL DEFINED AS",
                       fields_[column_].name);
      }
      out += syntax_.null_text;
    } else if (column.type->IsNested()) {
      AppendNested(column, row, depth, reserved | 1U << depth, out);
    } else {
      const size_t start = out.size();
      const bool is_string = column.type->Is(kString);
      is_string ? void(out += column.GetString(row)) : AppendHiveText(column, row, zone_, out);
      if (!is_string && !(roles_in_other_types_ & reserved)) return;
      uint32_t found = 0;
      for (const char byte : std::string_view(out).substr(start)) found |= Roles(byte);
      if (found & reserved) Protect(start, reserved, out);
    }
  }

  void AppendNested(const ColumnView& column, size_t row, size_t depth, uint32_t reserved, std::string& out) {
    const bool is_struct = column.type->Is(kStruct);
    const ListEntry items = is_struct ? ListEntry{0, column.children.size()} : column.GetList(row);
    for (size_t i = items.offset; i < items.end(); ++i) {
      if (i > items.offset) out += syntax_.SeparatorAt(depth);
      if (column.type->Is(kMap)) {
        Append(column.children[0].children[0], i, depth + 2, reserved | 2U << depth, out);
        out += syntax_.SeparatorAt(depth + 1);
        Append(column.children[0].children[1], i, depth + 2, reserved, out);
      } else {
        Append(column.children[is_struct ? i : 0], is_struct ? row : i, depth + 1, reserved, out);
      }
    }
  }

  /// Escapes the separators in the value from `start` on. Unescaped, they would turn it into other rows and columns.
  void Protect(size_t start, uint32_t reserved, std::string& out) {
    const size_t length = out.size() - start;
    const std::string value = out.substr(start) + syntax_.delimiter;
    out.resize(start);
    for (size_t at = 0; at < length; ++at) {
      const char byte = value[at];
      uint32_t roles = Roles(byte) & reserved;
      if (value.compare(at, syntax_.delimiter.size(), syntax_.delimiter) != 0) roles &= ~1U;
      if (roles != 0 && !syntax_.escape) {
        throw SqlError(kInvalidArgument,
                       "A value of {} holds {}, so it would not read back from this text table. Declare the table "
                       "ESCAPED BY '\\\\', or store it as PARQUET or ORC",
                       fields_[column_].name, roles & kAlways ? "a line break" : "one of the table's delimiters");
      }
      if (roles != 0) out += *syntax_.escape;
      out += byte == '\n' ? 'n' : byte == '\r' ? 'r' : byte;
    }
  }

  const Syntax& syntax_;
  std::span<const Field> fields_;
  const TimeZone& zone_;
  std::array<uint32_t, 256> roles_{};
  uint32_t roles_in_other_types_ = 0;  // Of the bytes that values other than strings are spelt with.
  bool refuses_null_;
  size_t column_ = 0;
};

class DelimitedFormat final : public TextFormat {
 public:
  explicit DelimitedFormat(const FileFormat& format) : format_(format), syntax_(SyntaxOf(format)) {}

  std::unique_ptr<RecordParser> MakeParser(const ReadRequest& request, bool) const override {
    return std::make_unique<DelimitedParser>(syntax_, format_, request);
  }

  std::unique_ptr<RecordPrinter> MakePrinter(const WriteTarget& target) const override {
    return std::make_unique<DelimitedPrinter>(syntax_, target, refuses_delimiters);
  }

 private:
  const FileFormat& format_;
  Syntax syntax_;
};

}  // namespace

std::unique_ptr<TextFormat> MakeDelimitedFormat(const FileFormat& format) {
  return std::make_unique<DelimitedFormat>(format);
}

}  // namespace skep::storage
