// JsonSerDe: Hive's, HCatalog's and OpenX's. Names match in any case, and a line that does not fit is an error.

#include <algorithm>
#include <cmath>

#include "common/records/json_reader.h"
#include "common/records/json_text.h"
#include "common/strings.h"
#include "common/value_text.h"
#include "storage/text/hive_values.h"
#include "storage/text/records.h"

namespace skep::storage {
namespace {

using Kind = JsonReader::Kind;

/// HCatalog's SerDe also takes "_col2" for the third field.
bool IsNameOf(std::string_view key, std::string_view name, size_t position) {
  return EqualsIgnoreCase(key, name) || (key.starts_with("_col") && key.substr(4) == std::to_string(position));
}

/// OpenX's way to name a column apart from its key.
std::string KeyOf(const FileFormat& format, const Field& column) {
  return format.Get("mapping." + column.name, column.name);
}

class Parser final : public RecordParser {
 public:
  Parser(const FileFormat& format, const ReadRequest& request)
      : wanted_(request.columns),
        reader_({.non_numeric_numbers = true}),
        values_(format, ServerZone(*request.source)),
        zone_(ServerZone(*request.source)),
        ignores_malformed_(format.GetBool("ignore.malformed.json", false)) {
    if (!format.GetBool("case.insensitive", true) || format.GetBool("dots.in.keys", false)) {
      throw SqlError(kUnsupported, "The JSON properties case.insensitive=false and dots.in.keys are not supported");
    }
    for (const size_t column : wanted_) keys_.push_back(KeyOf(format, request.source->columns[column]));
  }

  size_t Parse(std::string_view line, std::span<Column> columns) override {
    reader_.Start(line);
    if (reader_.Peek() == Kind::kNone) return 0;
    const size_t row = columns.empty() ? 0 : columns[0].size();
    if (reader_.Peek() != Kind::kObject) reader_.Fail();
    if (!reader_.failed()) {
      reader_.ForEachField([&](std::string_view key) {
        for (size_t i = 0; i < columns.size(); ++i) {
          if (IsNameOf(key, keys_[i], wanted_[i])) return ReadField(row, columns[i]);
        }
        reader_.Skip();
      });
    }
    if (reader_.failed() && !ignores_malformed_) {
      throw SqlError(kUnreadableFile, "A line is not a JSON object that fits the table's columns: {:.200}", line);
    }
    for (Column& column : columns) {
      if (reader_.failed()) column.Truncate(row);
      if (column.size() == row) column.AppendNull();
    }
    return 1;
  }

 private:
  /// Of two fields with one name, the last counts.
  void ReadField(size_t row, Column& out) {
    if (out.size() > row) out.Truncate(row);
    Read(out);
  }

  void Read(Column& out) {
    const Kind kind = reader_.Peek();
    const DataType& type = out.type();
    if (kind == Kind::kNull) {
      reader_.Skip();
      out.AppendNull();
    } else if (type.Is(kStruct) && kind == Kind::kObject) {
      ReadStruct(out);
    } else if (type.Is(kArray) && kind == Kind::kArray) {
      reader_.ForEachElement([&] { Read(out.child(0)); });
      out.FinishList();
    } else if (type.Is(kMap) && kind == Kind::kObject) {
      const size_t first = out.child(0).size();
      reader_.ForEachField([&](std::string_view key) {
        AppendScalar(key, out.child(0).child(0));
        Read(out.child(0).child(1));
        out.child(0).FinishStruct();
      });
      reader_.failed() ? out.FinishList() : FinishMap(out, first, RepeatedKey::kLastWins);
    } else if (type.IsNested()) {
      reader_.Fail();
    } else if (kind == Kind::kString || kind == Kind::kNumber) {
      AppendScalar(kind == Kind::kString ? reader_.ReadString() : reader_.ReadNumber().text, out);
    } else {
      text_.clear();
      CopyJson(reader_, text_);
      AppendScalar(text_, out);
    }
  }

  void ReadStruct(Column& out) {
    const std::span<const Field> fields = out.type().fields();
    reader_.ForEachField([&](std::string_view key) {
      for (size_t i = 0; i < fields.size(); ++i) {
        if (IsNameOf(key, fields[i].name, i)) return ReadField(out.size(), out.child(i));
      }
      reader_.Skip();
    });
    for (size_t i = 0; i < fields.size(); ++i) {
      if (out.child(i).size() == out.size()) out.child(i).AppendNull();
    }
    out.FinishStruct();
  }

  void AppendScalar(std::string_view text, Column& out) {
    const DataType& type = out.type();
    if (type.IsNested()) return reader_.Fail();
    if (values_.Append(text, false, out) || type.Is(kDecimal)) return;
    // Hive 4 takes the times of ISO 8601 here.
    out.Truncate(out.size() - 1);
    if (!type.IsDatetime() || !AppendParsed(text, zone_, out)) reader_.Fail();
  }

  const std::vector<size_t>& wanted_;
  std::vector<std::string> keys_;
  JsonReader reader_;
  HiveValueParser values_;
  const TimeZone& zone_;
  bool ignores_malformed_;
  std::string text_;
};

class Printer final : public RecordPrinter {
 public:
  Printer(const FileFormat& format, const WriteTarget& target) : zone_(ServerZone(target)) {
    CheckTextTypes(target.data_columns());
    for (const Field& column : target.data_columns()) keys_.push_back({KeyOf(format, column)});
  }

  void Print(const ColumnView& record, size_t row, std::string& out) override { PrintStruct(keys_, record, row, out); }

 private:
  void PrintStruct(std::span<const Field> fields, const ColumnView& record, size_t row, std::string& out) {
    for (size_t i = 0; i < fields.size(); ++i) {
      AppendJsonString(out += i == 0 ? '{' : ',', fields[i].name);
      PrintValue(record.children[i], row, out += ':');
    }
    out += '}';
  }

  void PrintValue(const ColumnView& column, size_t row, std::string& out) {
    const DataType& type = *column.type;
    if (column.IsNull(row)) return void(out += "null");
    if (type.Is(kStruct)) return PrintStruct(type.fields(), column, row, out);
    if (!type.IsNested()) {
      const bool is_finite = !type.IsFloating() || std::isfinite(column.GetValue(row).floating());
      const bool is_bare = (type.IsNumeric() || type.Is(kBoolean)) && is_finite;
      return is_bare ? AppendHiveText(column, row, zone_, out) : PrintQuoted(column, row, out);
    }
    const ListEntry list = column.GetList(row);
    const ColumnView& items = column.children[0];
    out += type.Is(kMap) ? '{' : '[';
    for (size_t i = list.offset; i < list.end(); ++i) {
      if (i > list.offset) out += ',';
      if (type.Is(kMap)) PrintQuoted(items.children[0], i, out);
      type.Is(kMap) ? PrintValue(items.children[1], i, out += ':') : PrintValue(items, i, out);
    }
    out += type.Is(kMap) ? '}' : ']';
  }

  void PrintQuoted(const ColumnView& column, size_t row, std::string& out) {
    if (column.type->IsNested()) throw SqlError(kUnsupported, "JSON cannot have {} as a key", column.type->ToSql());
    text_.clear();
    AppendHiveText(column, row, zone_, text_);
    AppendJsonString(out, text_);
  }

  const TimeZone& zone_;
  Schema keys_;
  std::string text_;
};

class HiveJsonFormat final : public TextFormat {
 public:
  explicit HiveJsonFormat(const FileFormat& format) : format_(format) {}

  std::unique_ptr<RecordParser> MakeParser(const ReadRequest& request, bool) const override {
    return std::make_unique<Parser>(format_, request);
  }

  std::unique_ptr<RecordPrinter> MakePrinter(const WriteTarget& target) const override {
    return std::make_unique<Printer>(format_, target);
  }

 private:
  const FileFormat& format_;
};

}  // namespace

std::unique_ptr<TextFormat> MakeHiveJsonFormat(const FileFormat& format) {
  return std::make_unique<HiveJsonFormat>(format);
}

}  // namespace skep::storage
