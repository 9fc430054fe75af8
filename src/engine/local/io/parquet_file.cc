#include "engine/local/io/scan_file.h"

// These follow the wrapper that the header above includes.
#include <duckdb/storage/external_file_cache.hpp>
#include <parquet_reader.hpp>

#include "common/error.h"
#include "common/strings.h"
#include "engine/local/io/io.h"
#include "engine/local/vectors.h"
#include "storage/codec/convert.h"
#include "storage/orc/orc.h"
#include "storage/trash.h"

namespace skep::local {
namespace {

using duckdb::LogicalType;
using duckdb::LogicalTypeId;
using duckdb::ParquetColumnSchema;
using duckdb::ParquetReader;

constexpr const char* kInputOption = "skep_input";

struct Input {
  std::unique_ptr<storage::InputFile> file;
  bool is_local;
};

/// DuckDB remembers every path that it opens, for good, so all files go by one name and carry a pointer instead.
duckdb::OpenFileInfo NameForEngine(const Input& input) {
  duckdb::OpenFileInfo name(Format("{}file", kEnginePathPrefix));
  name.extended_info = duckdb::make_shared_ptr<duckdb::ExtendedOpenFileInfo>();
  name.extended_info->options[kInputOption] = duckdb::Value::POINTER(reinterpret_cast<uintptr_t>(&input));
  return name;
}

class InputFileSystem final : public duckdb::FileSystem {
 public:
  std::string GetName() const override { return "skep"; }
  bool CanHandleFile(const std::string& path) override { return path.starts_with(kEnginePathPrefix); }
  bool CanSeek() override { return true; }
  bool OnDiskFile(duckdb::FileHandle& handle) override { return Of(handle).is_local; }
  int64_t GetFileSize(duckdb::FileHandle& handle) override { return Of(handle).file->size(); }
  duckdb::timestamp_t GetLastModifiedTime(duckdb::FileHandle&) override { return duckdb::timestamp_t(0); }
  bool FileExists(const std::string&, duckdb::optional_ptr<duckdb::FileOpener>) override { return false; }
  bool TryRemoveFile(const std::string&, duckdb::optional_ptr<duckdb::FileOpener>) override { return false; }

  void Read(duckdb::FileHandle& handle, void* buffer, int64_t size, duckdb::idx_t offset) override {
    Of(handle).file->Read(static_cast<int64_t>(offset), {static_cast<char*>(buffer), static_cast<size_t>(size)});
  }

 private:
  struct Handle final : duckdb::FileHandle {
    Handle(FileSystem& system, const duckdb::OpenFileInfo& name, duckdb::FileOpenFlags open_flags)
        : FileHandle(system, name.path, open_flags),
          input(*reinterpret_cast<const Input*>(name.extended_info->options.at(kInputOption).GetPointer())) {}

    void Close() override {}

    const Input& input;
  };

  static const Input& Of(duckdb::FileHandle& handle) { return handle.Cast<Handle>().input; }

  bool SupportsOpenFileExtended() const override { return true; }

  duckdb::unique_ptr<duckdb::FileHandle> OpenFileExtended(const duckdb::OpenFileInfo& name, duckdb::FileOpenFlags flags,
                                                          duckdb::optional_ptr<duckdb::FileOpener>) override {
    return duckdb::make_uniq<Handle>(*this, name, flags);
  }
};

/// The nearest of skep's types.
DataType FileType(const LogicalType& type) {
  switch (type.id()) {
    case LogicalTypeId::SQLNULL: return kNull;
    case LogicalTypeId::BOOLEAN: return kBoolean;
    case LogicalTypeId::TINYINT: return kTinyInt;
    case LogicalTypeId::UTINYINT:
    case LogicalTypeId::SMALLINT: return kSmallInt;
    case LogicalTypeId::USMALLINT:
    case LogicalTypeId::INTEGER: return kInt;
    case LogicalTypeId::UINTEGER:
    case LogicalTypeId::BIGINT: return kBigInt;
    case LogicalTypeId::UBIGINT: return DataType::Decimal(20, 0);
    case LogicalTypeId::FLOAT: return kFloat;
    case LogicalTypeId::DOUBLE: return kDouble;
    case LogicalTypeId::DECIMAL:
      return DataType::Decimal(duckdb::DecimalType::GetWidth(type), duckdb::DecimalType::GetScale(type));
    case LogicalTypeId::UUID:
    case LogicalTypeId::VARCHAR: return kString;
    case LogicalTypeId::BLOB: return kBinary;
    case LogicalTypeId::DATE: return kDate;
    case LogicalTypeId::TIMESTAMP:
    case LogicalTypeId::TIMESTAMP_NS:
    case LogicalTypeId::TIMESTAMP_TZ: return kTimestamp;
    case LogicalTypeId::LIST: return DataType::Array(FileType(duckdb::ListType::GetChildType(type)));
    case LogicalTypeId::MAP:
      return DataType::Map(FileType(duckdb::MapType::KeyType(type)), FileType(duckdb::MapType::ValueType(type)));
    case LogicalTypeId::STRUCT: {
      std::vector<Field> fields;
      for (const auto& [name, field] : duckdb::StructType::GetChildTypes(type))
        fields.push_back({name, FileType(field)});
      return DataType::Struct(std::move(fields));
    }
    default: throw SqlError(kUnsupported, "It has a column of type {}, which is not supported", type.ToString());
  }
}

/// As FileType, but a timestamp that is marked as a wall-clock time is one.
DataType DeclaredType(const ParquetColumnSchema& column, const duckdb_parquet::FileMetaData& footer) {
  DataType type = FileType(column.type);
  if (type.Is(kTimestamp)) {
    const duckdb_parquet::LogicalType& mark = footer.schema.at(column.schema_index.GetIndex()).logicalType;
    return mark.__isset.TIMESTAMP && !mark.TIMESTAMP.isAdjustedToUTC ? kTimestampNtz : kTimestamp;
  }
  if (!type.Contains(kTimestamp)) return type;
  std::vector<Field> fields(type.fields().begin(), type.fields().end());
  for (size_t i = 0; i < fields.size(); ++i) fields[i].type = DeclaredType(column.children.at(i), footer);
  if (type.Is(kStruct)) return DataType::Struct(std::move(fields));
  const DataType& element = fields[0].type;
  return type.Is(kArray) ? DataType::Array(element) : DataType::Map(element.fields()[0].type, element.fields()[1].type);
}

/// Has the reader give `wanted`, the engine's form of the file's type, wherever that takes no more than a new label.
/// Returns what the reader will give.
LogicalType Relabel(ParquetColumnSchema& schema, const LogicalType& wanted) {
  if (schema.children.empty()) {
    const bool is_timestamp = wanted.id() == LogicalTypeId::TIMESTAMP;
    if (is_timestamp || schema.type.id() == wanted.id()) schema.type = wanted;
  } else if (wanted.id() == LogicalTypeId::STRUCT) {
    duckdb::child_list_t<LogicalType> fields = duckdb::StructType::GetChildTypes(wanted);
    for (size_t i = 0; i < fields.size(); ++i) fields[i].second = Relabel(schema.children[i], fields[i].second);
    schema.type = LogicalType::STRUCT(std::move(fields));
  } else {
    const LogicalType element = Relabel(schema.children[0], duckdb::ListType::GetChildType(wanted));
    schema.type = wanted.id() == LogicalTypeId::MAP ? LogicalType::MAP(element) : LogicalType::LIST(element);
  }
  return schema.type;
}

/// Which values a file has in the old calendar, by the marks that Spark and Hive leave. As in Spark 4, a file without
/// marks is taken as it is.
storage::OldCalendar CalendarOf(const duckdb_parquet::FileMetaData& footer, const TimeZone& server_zone) {
  storage::FileFormat marks;
  for (const duckdb_parquet::KeyValue& entry : footer.key_value_metadata) marks.properties[entry.key] = entry.value;
  const std::optional<std::string> spark = marks.Find("org.apache.spark.version");
  const auto is_before = [&](std::string_view version) { return spark && spark->find('.') == 1 && *spark < version; };
  const bool has_int96 = std::ranges::any_of(footer.schema, [](const duckdb_parquet::SchemaElement& element) {
    return element.__isset.type && element.type == duckdb_parquet::Type::INT96;
  });
  const bool is_old = is_before("3.0") || marks.Find("org.apache.spark.legacyDateTime");
  const bool is_old_int96 = is_before("3.1") || marks.Find("org.apache.spark.legacyINT96");
  const bool is_old_hive = marks.Get("writer.date.proleptic", "") == "false";
  storage::OldCalendar calendar{.dates = is_old || is_old_hive};
  if (has_int96 ? is_old_int96 || is_old_hive : is_old) {
    calendar.timestamps =
        TimeZone::Find(marks.Get("org.apache.spark.timeZone", marks.Get("writer.time.zone", ""))).value_or(server_zone);
  }
  return calendar;
}

/// Old writers ordered strings, decimals and INT96 by signed bytes. DuckDB would skip rows by such bounds.
void DropUnsoundBounds(const duckdb_parquet::FileMetaData& footer) {
  using duckdb_parquet::Type;
  for (duckdb_parquet::RowGroup& group : const_cast<duckdb_parquet::FileMetaData&>(footer).row_groups) {
    for (duckdb_parquet::ColumnChunk& column : group.columns) {
      const Type::type type = column.meta_data.type;
      if (type != Type::BYTE_ARRAY && type != Type::FIXED_LEN_BYTE_ARRAY && type != Type::INT96) continue;
      auto& is_set = column.meta_data.statistics.__isset;
      is_set.min = is_set.max = false;
      if (type == Type::INT96) is_set.min_value = is_set.max_value = false;
    }
  }
}

/// Hive's INT64 timestamps are wall-clock times. Those of other writers are taken for instants, as Spark takes them.
const TimeZone* WallClockOf(const duckdb_parquet::FileMetaData& footer, const TimeZone& server_zone) {
  const bool has_wall_clock = std::ranges::any_of(footer.schema, [](const duckdb_parquet::SchemaElement& element) {
    return element.logicalType.__isset.TIMESTAMP && !element.logicalType.TIMESTAMP.isAdjustedToUTC;
  });
  return has_wall_clock && footer.schema[0].name == "hive_schema" && !server_zone.is_utc() ? &server_zone : nullptr;
}

/// Where a table's column comes from.
struct Mapping {
  /// Nothing if the file lacks it.
  std::optional<size_t> file_column;
  DataType file_type;
  /// The reader gives the table's values, so it can also filter them.
  bool is_direct = false;
};

class File final : public ParquetFile {
 public:
  File(duckdb::ClientContext& context, const storage::ScanSource& source, const storage::FileFormat& format,
       const storage::FileInfo& file)
      : context_(context),
        source_(source),
        is_by_position_(format.GetBool("parquet.column.index.access", false)),
        input_{source.trash->OpenListed(file), storage::IsLocalPath(file.path)},
        footer_reader_(NewReader(nullptr)),
        conversion_{source.zone, CalendarOf(*footer_reader_->GetFileMetadata(), storage::ServerZone(source)),
                    WallClockOf(*footer_reader_->GetFileMetadata(), storage::ServerZone(source))} {
    DropUnsoundBounds(*footer_reader_->GetFileMetadata());
    for (const duckdb::MultiFileColumnDefinition& column : footer_reader_->columns) names_.push_back({column.name});
  }

  Schema Columns() const {
    Schema columns = names_;
    for (size_t i = 0; i < columns.size(); ++i) {
      columns[i].type = DeclaredType(footer_reader_->root_schema->children[i], *footer_reader_->GetFileMetadata());
    }
    return columns;
  }

  int64_t rows() const override { return static_cast<int64_t>(footer_reader_->NumRows()); }

  duckdb::unique_ptr<duckdb::BaseStatistics> Statistics(size_t column) override {
    if (source_.columns[column].type.IsNested()) return nullptr;
    const std::lock_guard lock(statistics_mutex_);
    const Mapping mapping = Map(*footer_reader_, column);
    return mapping.is_direct ? footer_reader_->ReadStatistics(names_[*mapping.file_column].name) : nullptr;
  }

  std::unique_ptr<ScanFile> Scan(std::span<const ScanColumn> columns) override {
    return std::make_unique<Projection>(*this, columns);
  }

 private:
  class Projection final : public ScanFile {
   public:
    Projection(const File& file, std::span<const ScanColumn> columns)
        : file_(file), columns_(columns), reader_(file.NewReader(file.footer_reader_->metadata)) {
      for (const ScanColumn& column : columns) {
        const Mapping& mapping = mappings_.emplace_back(file.Map(*reader_, column.index));
        if (!mapping.file_column) continue;
        if (mapping.is_direct && column.filter) {
          if (!reader_->filters) reader_->filters = duckdb::make_uniq<duckdb::TableFilterSet>();
          reader_->filters->filters[read_types_.size()] = column.filter->Copy();
        }
        reader_->column_ids.push_back(duckdb::MultiFileLocalColumnId(*mapping.file_column));
        reader_->column_indexes.emplace_back(*mapping.file_column);
        read_types_.push_back(reader_->root_schema->children[*mapping.file_column].type);
      }
    }

    size_t split_count() const override { return reader_->NumRowGroups(); }
    bool AppliesFilter(size_t column) const override { return mappings_[column].is_direct; }
    std::unique_ptr<ScanSplit> OpenSplit(size_t index) override { return std::make_unique<RowGroup>(*this, index); }

   private:
    class RowGroup final : public ScanSplit {
     public:
      RowGroup(Projection& scan, size_t index)
          : scan_(scan), rows_left_(scan.reader_->GetFileMetadata()->row_groups[index].num_rows) {
        if (scan_.read_types_.empty()) return;
        read_.Initialize(duckdb::BufferAllocator::Get(scan_.file_.context_), scan_.read_types_);
        scan_.reader_->InitializeScan(scan_.file_.context_, state_, {index});
      }

      bool Next(duckdb::DataChunk& chunk) override {
        if (scan_.read_types_.empty()) {
          if (rows_left_ <= 0) return false;
          chunk.SetCardinality(std::min<int64_t>(rows_left_, STANDARD_VECTOR_SIZE));
          rows_left_ -= STANDARD_VECTOR_SIZE;
        } else {
          const auto status = scan_.reader_->Scan(scan_.file_.context_, state_, read_).GetResultType();
          if (status == duckdb::AsyncResultType::FINISHED) return false;
          chunk.SetCardinality(read_.size());
        }
        for (size_t i = 0, next_read = 0; i < scan_.columns_.size() && chunk.size() > 0; ++i) {
          const Mapping& mapping = scan_.mappings_[i];
          const size_t index = scan_.columns_[i].index;
          const DataType& type = scan_.file_.source_.columns[index].type;
          duckdb::Vector& out = chunk.data[scan_.columns_[i].position];
          if (!mapping.file_column) {
            FillConstant(out, storage::AbsentValue(scan_.file_.source_, index), type);
          } else if (mapping.is_direct) {
            out.Reference(read_.data[next_read++]);
          } else {
            Fill(out, Converted(read_.data[next_read++], mapping.file_type, type));
          }
        }
        return true;
      }

     private:
      Column Converted(duckdb::Vector& read, const DataType& file_type, const DataType& type) const {
        duckdb::Vector nearest(EngineType(file_type));
        duckdb::VectorOperations::DefaultCast(read, nearest, read_.size());
        Column column(type, read_.size());
        storage::Convert(VectorView(nearest, read_.size(), file_type).view(), read_.size(), scan_.file_.conversion_,
                         column);
        return column;
      }

      Projection& scan_;
      int64_t rows_left_;
      duckdb::ParquetReaderScanState state_;
      duckdb::DataChunk read_;
    };

    const File& file_;
    std::span<const ScanColumn> columns_;
    std::unique_ptr<ParquetReader> reader_;
    std::vector<Mapping> mappings_;
    duckdb::vector<LogicalType> read_types_;
  };

  std::unique_ptr<ParquetReader> NewReader(duckdb::shared_ptr<duckdb::ParquetFileMetadataCache> footer) const {
    duckdb::ParquetOptions options;
    options.can_have_nan = true;  // Writers leave NaN out of their least and greatest values.
    return std::make_unique<ParquetReader>(context_, NameForEngine(input_), options, std::move(footer));
  }

  /// Readies the reader for the column.
  Mapping Map(ParquetReader& reader, size_t column) const {
    const Field& field = source_.columns[column];
    Mapping mapping;
    // Looking in the table's place first keeps a wide table from taking quadratic time.
    if (column < names_.size() && (is_by_position_ || names_[column].name == field.name)) {
      mapping.file_column = column;
    } else if (!is_by_position_) {
      mapping.file_column = storage::FindField(names_, field.name);
    }
    if (!mapping.file_column) return mapping;
    mapping.file_type = FileType(reader.columns[*mapping.file_column].type);
    const LogicalType nearest = EngineType(mapping.file_type);
    mapping.is_direct = Relabel(reader.root_schema->children[*mapping.file_column], nearest) == nearest &&
                        storage::NeedsNoConversion(mapping.file_type, field.type) && IsModern(reader, mapping);
    return mapping;
  }

  bool IsModern(ParquetReader& reader, const Mapping& mapping) const {
    if ((conversion_.calendar.timestamps || conversion_.wall_clock) && mapping.file_type.Contains(kTimestamp))
      return false;
    if (!conversion_.calendar.dates || !mapping.file_type.Contains(kDate)) return true;
    if (!mapping.file_type.Is(kDate)) return false;
    const auto statistics = reader.ReadStatistics(names_[*mapping.file_column].name);
    return statistics && duckdb::NumericStats::HasMin(*statistics) &&
           duckdb::NumericStats::Min(*statistics).GetValue<duckdb::date_t>().days >= kFirstGregorianDay;
  }

  duckdb::ClientContext& context_;
  const storage::ScanSource& source_;
  bool is_by_position_;
  Input input_;
  std::unique_ptr<ParquetReader> footer_reader_;
  storage::Conversion conversion_;
  Schema names_;
  std::mutex statistics_mutex_;  // Guards the schema of footer_reader_.
};

}  // namespace

void RegisterParquetInput(duckdb::DatabaseInstance& database) {
  // It goes by a file's name, and here all files have one.
  duckdb::ExternalFileCache::Get(database).SetEnabled(false);
  database.GetFileSystem().RegisterSubSystem(duckdb::make_uniq<InputFileSystem>());
}

std::unique_ptr<ParquetFile> OpenParquetFile(duckdb::ClientContext& context, const storage::ScanSource& source,
                                             const storage::FileFormat& format, const storage::FileInfo& file) {
  return std::make_unique<File>(context, source, format, file);
}

Schema ReadColumns(duckdb::ClientContext& context, const storage::ScanSource& source) {
  const storage::FileFormat& format = *source.partitions.front().format;
  const storage::FileInfo& file = source.partitions.front().files.front();
  try {
    if (format.kind == storage::FormatKind::kOrc) return storage::OrcColumns(source, file);
    return File(context, source, format, file).Columns();
  } catch (const SqlError& error) {
    throw SqlError(error.kind(), "Cannot read {}. {}", file.path, error.message());
  } catch (const std::exception&) {
    throw SqlError(kUnreadableFile, "Cannot read {}, which is damaged or in another format", file.path);
  }
}

}  // namespace skep::local
