#pragma once

#include "common/column.h"
#include "common/time/pattern.h"
#include "storage/file_format.h"

namespace skep::storage {

/// Values that are not nested, as Hive's SerDes read them from text. They are stricter than CAST: an integer may
/// have no spaces round it, and a timestamp needs its time.
class HiveValueParser {
 public:
  HiveValueParser(const FileFormat& format, const TimeZone& zone);

  /// For text that is not of the column's type, appends NULL and returns false. Borrows a string if `is_lasting`.
  bool Append(std::string_view text, bool is_lasting, Column& out);

 private:
  std::optional<int64_t> ParseTime(std::string_view text, const TimeZone& zone) const;
  void AppendBinary(std::string_view text, Column& out);

  const TimeZone& zone_;
  bool has_short_booleans_;
  bool decodes_base64_;
  bool takes_millis_ = false;
  std::vector<DatetimePattern> time_patterns_;
  std::string scratch_;
};

enum class RepeatedKey : uint8_t { kFirstWins, kLastWins };

/// Ends a map whose entries begin at `first`. It keeps one entry for each key, and none whose key is NULL.
void FinishMap(Column& map, size_t first, RepeatedKey repeated);

/// The text that HiveValueParser reads back as the value, which is not NULL.
void AppendHiveText(const ColumnView& column, size_t row, const TimeZone& zone, std::string& out);

/// Throws kUnsupported if a column, or a part of one, is of a type that files of text cannot hold.
void CheckTextTypes(std::span<const Field> columns);
/// The same for a format that has no nested values.
void CheckFlatTypes(std::span<const Field> columns, std::string_view format);

}  // namespace skep::storage
