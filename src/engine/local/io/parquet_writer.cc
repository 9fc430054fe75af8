// DuckDB encodes each row group in memory. Its pages are then passed on to the file, and where Hive before 4 needs a
// physical type that DuckDB does not write, their values are respelt on the way.

#include "engine/local/io/parquet_writer.h"

#include "engine/local/duckdb.h"

#ifdef __clang__
// As in the wrapper: the header below destroys this type while it is incomplete.
namespace duckdb {
class ParquetWriter;
}
template <>
struct std::default_delete<duckdb::ParquetWriter> {
  void operator()(duckdb::ParquetWriter* writer) const;
};
#endif

#include <parquet_writer.hpp>

#include "common/decimal.h"
#include "common/error.h"
#include "common/strings.h"
#include "common/time/time_zone.h"
#include "common/utf8.h"
#include "common/version.h"
#include "engine/local/vectors.h"
#include "storage/codec/compression.h"

namespace skep::local {
namespace {

namespace parquet = duckdb_parquet;
using duckdb::LogicalType;

constexpr Setting kParquetCodec{"spark.sql.parquet.compression.codec", "snappy",
                                "How Parquet files are compressed, unless their table says."};
constexpr Setting kTimestampType{"spark.sql.parquet.outputTimestampType", "INT96",
                                 "INT96, which every Hive reads, or TIMESTAMP_MICROS, which scans can skip by."};
constexpr Setting kLegacyFormat{"spark.sql.parquet.writeLegacyFormat", "false",
                                "Whether decimals of up to 18 digits are written as Hive before 4 needs them."};

constexpr std::string_view kMagic = "PAR1";

struct Codec {
  std::string_view name;
  parquet::CompressionCodec::type kind;
  std::string_view extension;
  std::optional<storage::BlockCodec> blocks;
};

constexpr Codec kCodecs[] = {
    {"snappy", parquet::CompressionCodec::SNAPPY, ".snappy.parquet", storage::BlockCodec::kSnappy},
    {"gzip", parquet::CompressionCodec::GZIP, ".gz.parquet", storage::BlockCodec::kGzip},
    {"zstd", parquet::CompressionCodec::ZSTD, ".zstd.parquet", storage::BlockCodec::kZstd},
    {"lz4_raw", parquet::CompressionCodec::LZ4_RAW, ".lz4raw.parquet", storage::BlockCodec::kLz4},
    {"lz4", parquet::CompressionCodec::LZ4_RAW, ".lz4raw.parquet", storage::BlockCodec::kLz4},
    {"none", parquet::CompressionCodec::UNCOMPRESSED, ".parquet"},
    {"uncompressed", parquet::CompressionCodec::UNCOMPRESSED, ".parquet"}};

const Codec& ChooseCodec(const storage::WriteTarget& target) {
  const std::string session =
      target.settings->Find("parquet.compression").value_or(target.settings->Get(kParquetCodec));
  const std::string name = ToLower(target.format.Get("compression", target.format.Get("parquet.compression", session)));
  const Codec* codec = std::ranges::find(kCodecs, name, &Codec::name);
  if (codec != std::end(kCodecs)) return *codec;
  throw SqlError(kUnsupported, "Parquet cannot be compressed with {}; use snappy, gzip, zstd, lz4 or none", name);
}

/// With the struct fields' own names, and instants marked as such.
LogicalType StoredType(const DataType& type) {
  switch (type.kind()) {
    case kTimestamp: return LogicalType::TIMESTAMP_TZ;
    case kArray: return LogicalType::LIST(StoredType(type.element()));
    case kMap: return LogicalType::MAP(StoredType(type.key()), StoredType(type.value()));
    case kStruct: {
      if (type.fields().empty()) throw SqlError(kUnsupported, "Parquet cannot hold a struct without fields");
      duckdb::child_list_t<LogicalType> fields;
      for (const Field& field : type.fields()) fields.emplace_back(field.name, StoredType(field.type));
      return LogicalType::STRUCT(std::move(fields));
    }
    case kNull:
    case kCalendarInterval: throw SqlError(kUnsupported, "Parquet cannot hold a column of type {}", type.ToSql());
    default: return EngineType(type);
  }
}

/// DuckDB's reader refuses a file that has such a string, so one of them would make the whole table unreadable.
void RefuseMalformedStrings(const Column& column, std::string_view name) {
  for (size_t i = 0; i < column.type().fields().size(); ++i) RefuseMalformedStrings(column.child(i), name);
  if (!column.type().Is(kString)) return;
  const ColumnView view = column.View();
  for (size_t row = 0; row < column.size(); ++row) {
    if (view.IsNull(row) || utf8::IsAscii(view.GetString(row)) || utf8::IsValid(view.GetString(row))) continue;
    throw SqlError(kInvalidArgument,
                   "A value of {} is not valid UTF-8, so it would not read back from Parquet. Store it as BINARY, or "
                   "mend it with make_valid_utf8",
                   name);
  }
}

struct MemoryTransport final : duckdb_apache::thrift::transport::TTransport {
  using Protocol = duckdb_apache::thrift::protocol::TCompactProtocolT<TTransport>;

  uint32_t read_virt(uint8_t* bytes, uint32_t size) override {
    const size_t count = unread.copy(reinterpret_cast<char*>(bytes), size);
    unread.remove_prefix(count);
    return count;
  }

  void write_virt(const uint8_t* bytes, uint32_t size) override {
    written.append(reinterpret_cast<const char*>(bytes), size);
  }

  std::string_view unread;
  std::string written;
};

template <typename Struct>
Struct TakeThrift(std::string_view& bytes) {
  const auto transport = std::make_shared<MemoryTransport>();
  transport->unread = bytes;
  MemoryTransport::Protocol protocol(transport);
  Struct value;
  value.read(&protocol);
  bytes = transport->unread;
  return value;
}

std::string ThriftBytes(const duckdb_apache::thrift::TBase& value) {
  const auto transport = std::make_shared<MemoryTransport>();
  MemoryTransport::Protocol protocol(transport);
  value.write(&protocol);
  return std::move(transport->written);
}

/// A column of the file, which is a part of a table's column that is not nested.
struct Leaf {
  DataType type;
  bool is_repeated;
  bool is_respelt;

  parquet::Type::type physical_type() const {
    return type.Is(kTimestamp) ? parquet::Type::INT96 : parquet::Type::FIXED_LEN_BYTE_ARRAY;
  }

  /// The fewest bytes that hold the decimal.
  int decimal_bytes() const {
    int bytes = 1;
    while (Int128{1} << (8 * bytes - 1) < kPowersOfTen[type.precision()]) ++bytes;
    return bytes;
  }

  /// From integers in the plain encoding.
  void Respell(std::string_view values, std::string& out) const {
    constexpr int64_t kJulianDayOfEpoch = 2'440'588;
    const bool is_narrow = type.Is(kDecimal) && type.precision() <= 9;
    const int width = type.Is(kDecimal) ? decimal_bytes() : 0;
    for (size_t at = 0; at < values.size(); at += is_narrow ? sizeof(int32_t) : sizeof(int64_t)) {
      const auto* bytes = reinterpret_cast<duckdb::const_data_ptr_t>(values.data() + at);
      const int64_t value = is_narrow ? duckdb::Load<int32_t>(bytes) : duckdb::Load<int64_t>(bytes);
      for (int byte = width - 1; byte >= 0; --byte) out += static_cast<char>(value >> (8 * byte));
      if (width > 0) continue;
      const int64_t nanos_and_day[] = {FloorMod(value, kMicrosPerDay) * 1000,
                                       FloorDiv(value, kMicrosPerDay) + kJulianDayOfEpoch};
      if (nanos_and_day[1] < 0)
        throw SqlError(kOverflow, "A timestamp before 4713 BC needs another {}", kTimestampType.name);
      out.append(reinterpret_cast<const char*>(nanos_and_day), sizeof(int64_t) + sizeof(int32_t));
    }
  }

  void Respell(parquet::Statistics& statistics) const {
    parquet::Statistics respelt;
    if (statistics.__isset.null_count) respelt.__set_null_count(statistics.null_count);
    // INT96 has no order.
    if (type.Is(kDecimal) && statistics.__isset.min_value && statistics.__isset.max_value) {
      Respell(statistics.min_value, respelt.min_value);
      Respell(statistics.max_value, respelt.max_value);
      respelt.__isset.min_value = respelt.__isset.max_value = true;
    }
    statistics = respelt;
  }

  void Respell(parquet::SchemaElement& element) const {
    element.type = physical_type();
    if (type.Is(kDecimal)) return element.__set_type_length(decimal_bytes());
    element.__isset.converted_type = element.__isset.logicalType = false;
  }

  /// Changes the header to suit the page that it returns.
  std::string RespellPage(parquet::PageHeader& header, std::string_view stored, const Codec& codec) const {
    const bool has_levels = header.type == parquet::PageType::DATA_PAGE;
    if (has_levels && header.data_page_header.encoding != parquet::Encoding::PLAIN) return std::string(stored);
    const std::string plain =
        codec.blocks ? DecompressBlock(*codec.blocks, stored, header.uncompressed_page_size) : std::string(stored);
    size_t levels = 0;
    for (int run = has_levels ? 1 + is_repeated : 0; run > 0; --run) {
      levels += sizeof(uint32_t) + duckdb::Load<uint32_t>(reinterpret_cast<duckdb::const_data_ptr_t>(&plain[levels]));
    }
    std::string page = plain.substr(0, levels);
    Respell(std::string_view(plain).substr(levels), page);
    header.uncompressed_page_size = static_cast<int32_t>(page.size());
    if (codec.blocks) page = CompressBlock(*codec.blocks, page);
    header.compressed_page_size = static_cast<int32_t>(page.size());
    return page;
  }

  /// Appends the pages of a column chunk, and changes its description to suit.
  void RespellChunk(std::string_view pages, const Codec& codec, parquet::ColumnMetaData& chunk,
                    std::string& out) const {
    const size_t start = out.size();
    chunk.total_uncompressed_size = 0;
    while (!pages.empty()) {
      auto header = TakeThrift<parquet::PageHeader>(pages);
      const std::string_view stored = pages.substr(0, header.compressed_page_size);
      pages.remove_prefix(stored.size());
      const std::string page = RespellPage(header, stored, codec);
      const std::string header_bytes = ThriftBytes(header);
      (out += header_bytes) += page;
      chunk.total_uncompressed_size += std::ssize(header_bytes) + header.uncompressed_page_size;
      if (header.type == parquet::PageType::DICTIONARY_PAGE) {
        chunk.data_page_offset = chunk.dictionary_page_offset + static_cast<int64_t>(out.size() - start);
      }
    }
    chunk.total_compressed_size = static_cast<int64_t>(out.size() - start);
    chunk.type = physical_type();
    Respell(chunk.statistics);
  }
};

/// What all the files of a write have in common.
struct Layout {
  Layout(duckdb::ClientContext& client, const storage::WriteTarget& target)
      : context(client),
        codec(ChooseCodec(target)),
        zone(storage::ServerZone(target).id()),
        has_int96(EqualsIgnoreCase(target.settings->Get(kTimestampType), "INT96")),
        has_byte_decimals(target.settings->GetBool(kLegacyFormat)) {
    if (!has_int96 && !EqualsIgnoreCase(target.settings->Get(kTimestampType), "TIMESTAMP_MICROS")) {
      throw SqlError(kUnsupported, "{} must be INT96 or TIMESTAMP_MICROS", kTimestampType.name);
    }
    for (const Field& column : target.data_columns()) {
      if (std::ranges::any_of(names, [&](const std::string& name) { return EqualsIgnoreCase(name, column.name); })) {
        throw SqlError(kColumnExists, "A Parquet file cannot have two columns named {}", column.name);
      }
      names.push_back(column.name);
      types.push_back(StoredType(column.type));
      AddLeaves(column.type, false);
    }
  }

  void AddLeaves(const DataType& type, bool is_repeated) {
    for (const Field& field : type.fields()) AddLeaves(field.type, is_repeated || !type.Is(kStruct));
    if (type.IsNested()) return;
    const bool is_short_decimal = type.Is(kDecimal) && type.precision() <= 18;
    leaves.push_back({type, is_repeated, type.Is(kTimestamp) ? has_int96 : is_short_decimal && has_byte_decimals});
  }

  duckdb::ClientContext& context;
  const Codec& codec;
  std::string zone;
  bool has_int96;
  bool has_byte_decimals;
  duckdb::vector<std::string> names;
  duckdb::vector<LogicalType> types;
  std::vector<Leaf> leaves;
};

/// Keeps what DuckDB's writer writes.
class MemoryFileSystem final : public duckdb::FileSystem {
 public:
  std::string Take() { return std::exchange(bytes_, {}); }

  std::string GetName() const override { return "skep output"; }
  void FileSync(duckdb::FileHandle&) override {}

  duckdb::unique_ptr<duckdb::FileHandle> OpenFile(const std::string& path, duckdb::FileOpenFlags flags,
                                                  duckdb::optional_ptr<duckdb::FileOpener>) override {
    return duckdb::make_uniq<Handle>(*this, path, flags);
  }

  int64_t Write(duckdb::FileHandle&, void* bytes, int64_t size) override {
    bytes_.append(static_cast<const char*>(bytes), size);
    return size;
  }

 private:
  struct Handle final : duckdb::FileHandle {
    using FileHandle::FileHandle;
    void Close() override {}
  };

  std::string bytes_;
};

class Writer final : public storage::FileWriter {
 public:
  // The marks tell Hive how to read dates and INT96.
  Writer(const Layout& layout, std::unique_ptr<storage::OutputFile> file)
      : layout_(layout),
        encoder_(layout.context, encoded_, "output", layout.types, layout.names, layout.codec.kind, {}, {},
                 {{"writer.date.proleptic", "true"},
                  {"writer.time.zone", layout.zone},
                  {"writer.zone.conversion.legacy", "false"}},
                 nullptr, {}, kDictionaryPageBytes, false, kBloomFilterRatio, kZstdLevel, duckdb::ParquetVersion::V1,
                 duckdb::GeoParquetVersion::NONE),
        file_(std::move(file)) {
    TakeEncoded();
    Put(kMagic);
  }

  void Write(std::span<const Batch> rows) override {
    duckdb::PreparedRowGroup prepared;
    duckdb::unique_ptr<duckdb::ParquetWriteTransformData> no_transform;
    encoder_.PrepareRowGroup(*Collect(rows), prepared, no_transform);
    std::unique_lock encoding(encoder_mutex_);
    encoder_.FlushRowGroup(prepared);
    std::string pages = TakeEncoded();
    encoding.unlock();
    parquet::RowGroup& group = prepared.row_group;
    if (std::ranges::any_of(layout_.leaves, &Leaf::is_respelt)) pages = Respell(pages, group);

    const std::lock_guard lock(file_mutex_);
    group.file_offset = size_;
    group.total_compressed_size = std::ssize(pages);
    for (int64_t offset = size_; parquet::ColumnChunk& column : group.columns) {
      parquet::ColumnMetaData& chunk = column.meta_data;
      const int64_t dictionary =
          chunk.__isset.dictionary_page_offset ? chunk.data_page_offset - chunk.dictionary_page_offset : 0;
      chunk.dictionary_page_offset = offset;
      chunk.data_page_offset = offset + dictionary;
      offset += chunk.total_compressed_size;
    }
    Put(pages);
    groups_.push_back(group);
  }

  bool is_parallel() const override { return true; }
  int64_t size() const override { return size_; }

  void Close() override {
    encoder_.Finalize();
    const std::string ending = encoded_.Take();
    std::string_view unread = ending;
    auto footer = TakeThrift<parquet::FileMetaData>(unread);
    footer.row_groups = std::move(groups_);
    // Hive before 4 takes INT96 for a wall-clock time unless the writer's name begins like this.
    footer.created_by = Format("parquet-mr-skep version {} (build none)", Version());
    for (auto leaf = layout_.leaves.begin(); parquet::SchemaElement& element : footer.schema) {
      if (!element.__isset.type) continue;
      if (leaf->is_respelt) leaf->Respell(element);
      ++leaf;
    }
    std::string bytes = ThriftBytes(footer);
    const auto length = static_cast<uint32_t>(bytes.size());
    Put(bytes.append(reinterpret_cast<const char*>(&length), sizeof length).append(kMagic));
    file_->Close();
  }

 private:
  static constexpr duckdb::idx_t kDictionaryPageBytes = 1 << 20;
  static constexpr double kBloomFilterRatio = 0.01;
  static constexpr int64_t kZstdLevel = 3;

  std::unique_ptr<duckdb::ColumnDataCollection> Collect(std::span<const Batch> rows) const {
    auto collection = std::make_unique<duckdb::ColumnDataCollection>(layout_.context, layout_.types);
    duckdb::ColumnDataAppendState appending;
    collection->InitializeAppend(appending);
    for (const Batch& batch : rows) {
      duckdb::DataChunk whole;
      whole.Initialize(duckdb::Allocator::DefaultAllocator(), layout_.types, batch.rows());
      for (size_t i = 0; i < batch.columns.size(); ++i) {
        RefuseMalformedStrings(batch.columns[i], layout_.names[i]);
        Fill(whole.data[i], batch.columns[i]);
      }
      duckdb::DataChunk piece;
      piece.InitializeEmpty(layout_.types);
      for (size_t first = 0; first < batch.rows(); first += STANDARD_VECTOR_SIZE) {
        const size_t end = std::min<size_t>(first + STANDARD_VECTOR_SIZE, batch.rows());
        for (size_t i = 0; i < batch.columns.size(); ++i) piece.data[i].Slice(whole.data[i], first, end);
        piece.SetCardinality(end - first);
        collection->Append(appending, piece);
      }
    }
    return collection;
  }

  std::string TakeEncoded() {
    encoder_.GetWriter().Flush();
    return encoded_.Take();
  }

  std::string Respell(std::string_view pages, parquet::RowGroup& group) const {
    std::string respelt;
    for (size_t i = 0; i < layout_.leaves.size(); ++i) {
      parquet::ColumnMetaData& chunk = group.columns[i].meta_data;
      const std::string_view stored = pages.substr(0, chunk.total_compressed_size);
      pages.remove_prefix(stored.size());
      const Leaf& leaf = layout_.leaves[i];
      leaf.is_respelt ? leaf.RespellChunk(stored, layout_.codec, chunk, respelt) : void(respelt += stored);
    }
    return respelt;
  }

  void Put(std::string_view bytes) {
    file_->Write(bytes);
    size_ += std::ssize(bytes);
  }

  const Layout& layout_;
  std::mutex encoder_mutex_;
  MemoryFileSystem encoded_;  // Guarded by encoder_mutex_.
  duckdb::ParquetWriter encoder_;

  std::mutex file_mutex_;  // Guards what follows.
  std::unique_ptr<storage::OutputFile> file_;
  duckdb::vector<parquet::RowGroup> groups_;
  std::atomic<int64_t> size_ = 0;
};

class Factory final : public storage::FileWriterFactory {
 public:
  Factory(duckdb::ClientContext& context, const storage::WriteTarget& target) : layout_(context, target) {}

  std::string extension() const override { return std::string(layout_.codec.extension); }

  std::unique_ptr<storage::FileWriter> Create(std::unique_ptr<storage::OutputFile> file) const override {
    return std::make_unique<Writer>(layout_, std::move(file));
  }

 private:
  Layout layout_;
};

}  // namespace

std::unique_ptr<storage::FileWriterFactory> MakeParquetWriterFactory(duckdb::ClientContext& context,
                                                                     const storage::WriteTarget& target) {
  return std::make_unique<Factory>(context, target);
}

}  // namespace skep::local
