// USING csv and USING json, over the readers and writers that from_csv and from_json use.

#include <algorithm>
#include <utility>

#include "common/records/csv_records.h"
#include "common/records/json_parser.h"
#include "common/records/json_writer.h"
#include "common/strings.h"
#include "common/utf8.h"
#include "storage/codec/convert.h"
#include "storage/text/hive_values.h"
#include "storage/text/records.h"

namespace skep::storage {
namespace {

/// Without those that concern lines, which are dealt with here.
RecordOptions OptionsOf(const FileFormat& format, const TimeZone& zone) {
  Settings::Entries entries = format.properties;
  std::erase_if(entries, [](const auto& entry) {
    return EqualsIgnoreCase(entry.first, "comment") || EqualsIgnoreCase(entry.first, "lineSep") ||
           EqualsIgnoreCase(entry.first, "pretty");
  });
  return {entries, zone};
}

std::string SeparatorOf(const FileFormat& format) {
  return ReplaceAll(format.Get("sep", format.Get("delimiter", ",")), "\\t", "\t");
}

/// NUL if there is none.
char QuoteOf(const FileFormat& format) { return format.Get("quote", "\"").c_str()[0]; }

/// Whether a column that the query does not need can still change what becomes of a row.
bool NeedsEveryColumn(const FileFormat& format, std::span<const Field> columns) {
  return !EqualsIgnoreCase(format.Get("mode", "PERMISSIVE"), "PERMISSIVE") ||
         FindField(columns, format.Get("columnNameOfCorruptRecord", "_corrupt_record"));
}

/// Gathers rows as structs, and hands over the requested fields.
class StructParser : public RecordParser {
 public:
  void EndBatch(std::span<Column> columns) final {
    for (size_t i = 0; i < columns.size(); ++i) {
      Column& field = rows_.child(positions_[i]);
      if (field.type() == columns[i].type()) {
        columns[i] = std::move(field);
      } else {
        Convert(field.View(), field.size(), {.zone = &zone_}, columns[i]);
      }
    }
    rows_ = Column(rows_.type());
  }

 protected:
  /// Where fields go by position, each that is not needed is still there, as a type that is quick to refuse.
  StructParser(const FileFormat& format, const ReadRequest& request, bool is_by_position)
      : rows_(kNull), zone_(*request.source->zone) {
    const std::span<const Field> columns = request.source->data_columns();
    const bool needs_all = NeedsEveryColumn(format, columns);
    Schema fields;
    positions_.resize(request.columns.size());
    for (size_t column = 0, found = 0; column < columns.size() && (needs_all || found < positions_.size()); ++column) {
      const auto wanted = std::ranges::find(request.columns, column);
      if (wanted != request.columns.end()) {
        if (!AbsentValue(*request.source, column).is_null()) {
          throw SqlError(kUnsupported, "A column added with a DEFAULT is not supported in CSV and JSON tables");
        }
        positions_[wanted - request.columns.begin()] = fields.size();
        ++found;
      }
      if (wanted != request.columns.end() || needs_all) {
        fields.push_back({columns[column].name, columns[column].type.WithoutStringLimits()});
      } else if (is_by_position) {
        fields.push_back({columns[column].name, kBoolean});
      }
    }
    rows_ = Column(DataType::Struct(std::move(fields)));
  }

  /// The text with malformed UTF-8 replaced. It lasts until the next call.
  std::string_view Clean(std::string_view text) {
    if (utf8::IsAscii(text) || utf8::IsValid(text)) return text;
    clean_.clear();
    utf8::AppendValid(clean_, text);
    return clean_;
  }

  void ContinueRecord(std::string_view line) {
    if (record_.size() + line.size() > kMaxStringBytes) {
      throw SqlError(kLimitExceeded, "It has a record longer than the limit of {} bytes", kMaxStringBytes);
    }
    (record_ += line) += '\n';
  }

  Column rows_;
  /// The lines so far of a record that spans several.
  std::string record_;

 private:
  const TimeZone& zone_;
  std::vector<size_t> positions_;
  std::string clean_;
};

class CsvParser final : public StructParser {
 public:
  CsvParser(const FileFormat& format, const ReadRequest& request, bool is_file_start)
      : StructParser(format, request, true),
        reader_(OptionsOf(format, *request.source->zone), rows_.type()),
        comment_(format.Get("comment", "")),
        separator_(SeparatorOf(format)),
        quote_(QuoteOf(format)),
        escape_(format.Get("escape", "\\").c_str()[0]),
        spans_lines_(format.GetBool("multiLine", false)),
        is_at_header_(is_file_start && format.GetBool("header", false)) {
    CheckFlatTypes(request.source->data_columns(), "CSV");
  }

  size_t Parse(std::string_view line, std::span<Column> columns) override {
    if (record_.empty() && (Trim(line).empty() || (!comment_.empty() && line.starts_with(comment_)))) return 0;
    if (!spans_lines_) return ParseRecord(line);
    const bool is_open = EndsInQuotes(line, !record_.empty());
    ContinueRecord(line);
    return is_open ? 0 : Finish(columns);
  }

  size_t Finish(std::span<Column>) override {
    if (record_.empty()) return 0;
    record_.pop_back();
    return ParseRecord(std::exchange(record_, ""));
  }

 private:
  size_t ParseRecord(std::string_view text) {
    if (std::exchange(is_at_header_, false)) return 0;
    const size_t before = rows_.size();
    reader_.Parse(rows_, Clean(text));
    return rows_.size() - before;
  }

  bool EndsInQuotes(std::string_view line, bool is_quoted) const {
    for (size_t at = 0; at < line.size(); ++at) {
      const bool has_next = at + 1 < line.size();
      if (is_quoted && line[at] == escape_ && has_next && (line[at + 1] == quote_ || line[at + 1] == escape_)) {
        ++at;
      } else if (line[at] == quote_) {
        is_quoted = !is_quoted && (at == 0 || line.substr(0, at).ends_with(separator_));
      }
    }
    return is_quoted;
  }

  CsvReader reader_;
  std::string comment_;
  std::string separator_;
  char quote_;
  char escape_;
  bool spans_lines_;
  bool is_at_header_;
};

class CsvPrinter final : public RecordPrinter {
 public:
  CsvPrinter(const FileFormat& format, const WriteTarget& target)
      : writer_(OptionsOf(format, *target.zone)),
        comment_(format.Get("comment", "")),
        separator_(SeparatorOf(format)),
        quote_(QuoteOf(format)),
        spans_lines_(format.GetBool("multiLine", false)) {
    CheckFlatTypes(target.data_columns(), "CSV");
    for (const Field& column : target.data_columns()) {
      if (column.type.Is(kBinary)) throw SqlError(kUnsupported, "CSV cannot hold the BINARY column {}", column.name);
    }
  }

  void Print(const ColumnView& record, size_t row, std::string& out) override {
    const size_t start = out.size();
    writer_(out, {&record, row});
    const std::string_view line = std::string_view(out).substr(start);
    if (line.contains('\r')) {
      throw SqlError(kInvalidArgument, "A value holds a carriage return, which would read back as another line break");
    }
    if (!spans_lines_ && line.contains('\n')) {
      throw SqlError(kInvalidArgument, "A value holds a line break, which needs the table's option multiLine");
    }
    if (!comment_.empty() && line.starts_with(comment_)) {
      throw SqlError(kInvalidArgument, "A row begins with the table's comment character, so it would not read back");
    }
    if (!Trim(line).empty()) return;
    // Readers skip blank lines, so an empty first field gets quotes.
    if (quote_ == '\0' || !(line.empty() || line.starts_with(separator_))) {
      throw SqlError(kInvalidArgument, "A row would be a blank line, so it would not read back");
    }
    out.insert(start, 2, quote_);
  }

 private:
  CsvWriter writer_;
  std::string comment_;
  std::string separator_;
  char quote_;
  bool spans_lines_;
};

class SparkJsonParser final : public StructParser {
 public:
  SparkJsonParser(const FileFormat& format, const ReadRequest& request, bool)
      : StructParser(format, request, false),
        parser_(OptionsOf(format, *request.source->zone), rows_.type()),
        spans_lines_(format.GetBool("multiLine", false)) {}

  size_t Parse(std::string_view line, std::span<Column>) override {
    if (!spans_lines_) return ParseRecord(line);
    ContinueRecord(line);
    return 0;
  }

  size_t Finish(std::span<Column>) override { return ParseRecord(record_); }

 private:
  size_t ParseRecord(std::string_view text) {
    const size_t before = rows_.size();
    parser_.ParseRows(rows_, Clean(text));
    return rows_.size() - before;
  }

  JsonParser parser_;
  bool spans_lines_;
};

class JsonPrinter final : public RecordPrinter {
 public:
  JsonPrinter(const FileFormat& format, const WriteTarget& target) : writer_(OptionsOf(format, *target.zone)) {
    CheckTextTypes(target.data_columns());
    if (format.GetBool("multiLine", false)) {
      throw SqlError(kUnsupported, "A JSON table with the option multiLine cannot be written: one row would read back");
    }
    for (const Field& column : target.data_columns()) CheckKeys(column.type);
  }

  void Print(const ColumnView& record, size_t row, std::string& out) override { writer_(out, {&record, row}); }

 private:
  static void CheckKeys(const DataType& type) {
    if (type.Is(kMap) && !type.key().Is(kString)) {
      throw SqlError(kUnsupported, "JSON cannot hold {}: its keys are strings", type.ToSql());
    }
    for (const Field& field : type.fields()) CheckKeys(field.type);
  }

  JsonWriter writer_;
};

template <typename Parser, typename Printer>
class SparkFormat final : public TextFormat {
 public:
  SparkFormat(const FileFormat& format, std::string_view file_extension) : format_(format) {
    extension = file_extension;
    records_span_lines = format.GetBool("multiLine", false);
  }

  std::unique_ptr<RecordParser> MakeParser(const ReadRequest& request, bool is_file_start) const override {
    return std::make_unique<Parser>(format_, request, is_file_start);
  }

  std::unique_ptr<RecordPrinter> MakePrinter(const WriteTarget& target) const override {
    return std::make_unique<Printer>(format_, target);
  }

 private:
  const FileFormat& format_;
};

}  // namespace

std::unique_ptr<TextFormat> MakeSparkCsvFormat(const FileFormat& format) {
  auto csv = std::make_unique<SparkFormat<CsvParser, CsvPrinter>>(format, ".csv");
  csv->has_own_header = format.GetBool("header", false);
  return csv;
}

std::unique_ptr<TextFormat> MakeSparkJsonFormat(const FileFormat& format) {
  return std::make_unique<SparkFormat<SparkJsonParser, JsonPrinter>>(format, ".json");
}

}  // namespace skep::storage
