#include "common/column.h"

#include <algorithm>

#include "common/error.h"
#include "common/value.h"

namespace skep {

struct Column::Arena {
  std::vector<std::unique_ptr<char[]>> blocks;
  char* next = nullptr;
  size_t free_bytes = 0;
  size_t total_bytes = 0;
};

Column::Column(DataType type, size_t expected_rows) : type_(std::move(type)), width_(StorageWidth(type_)) {
  for (const Field& field : type_.fields()) children_.emplace_back(field.type, expected_rows);
  if (expected_rows > 0) Reserve(expected_rows);
}

Column::Column(Column&&) noexcept = default;
Column& Column::operator=(Column&&) noexcept = default;
Column::~Column() = default;

void Column::Reserve(size_t rows) {
  if (rows <= capacity_) return;
  capacity_ = std::max(rows, capacity_ * 2);
  auto larger = std::make_unique_for_overwrite<char[]>(capacity_ * width_);
  std::copy_n(data_.get(), size_ * width_, larger.get());
  data_ = std::move(larger);
  if (!validity_.empty()) validity_.resize((capacity_ + 63) / 64, ~uint64_t{0});
}

std::string_view Column::Keep(std::string_view text) {
  constexpr size_t kSmallestBlock = 1 << 10;
  constexpr size_t kLargestBlock = 256 << 10;
  constexpr size_t kMaxBytesTogether = size_t{4} << 30;  // The engine does not count this memory.
  if (!arena_) arena_ = std::make_shared<Arena>();
  Arena& arena = *arena_;
  if (text.size() > arena.free_bytes) {
    if (text.size() > kMaxStringBytes) {
      throw SqlError(kLimitExceeded, "A value of {} bytes is longer than the limit of {}", text.size(),
                     kMaxStringBytes);
    }
    if (arena.total_bytes > kMaxBytesTogether) {
      throw SqlError(kLimitExceeded, "The strings of one batch of rows take more than {} bytes", kMaxBytesTogether);
    }
    arena.free_bytes = std::max(text.size(), std::clamp(arena.total_bytes, kSmallestBlock, kLargestBlock));
    arena.total_bytes += arena.free_bytes;
    arena.next = arena.blocks.emplace_back(std::make_unique_for_overwrite<char[]>(arena.free_bytes)).get();
  }
  const std::string_view kept(static_cast<char*>(std::memcpy(arena.next, text.data(), text.size())), text.size());
  arena.next += text.size();
  arena.free_bytes -= text.size();
  return kept;
}

void Column::AppendNull() {
  Reserve(size_ + 1);
  if (validity_.empty()) validity_.resize((capacity_ + 63) / 64, ~uint64_t{0});
  validity_[size_ / 64] &= ~(uint64_t{1} << (size_ % 64));
  if (type_.Is(kArray) || type_.Is(kMap)) return FinishList();
  std::memset(data_.get() + size_++ * width_, 0, width_);
  for (Column& field : children_) field.AppendNull();
}

void Column::FinishList() {
  const size_t length = children_[0].size() - finished_elements_;
  if (length > kMaxArrayLength) {
    throw SqlError(kLimitExceeded, "An array of {} elements is longer than the limit of {}", length, kMaxArrayLength);
  }
  Append(ListEntry{finished_elements_, length});
  finished_elements_ += length;
}

void Column::FinishStruct() {
  Reserve(size_ + 1);
  ++size_;
}

void Column::Truncate(size_t rows) {
  rows = std::min(rows, size_);
  if (!validity_.empty()) {
    for (size_t row = rows; row < size_; ++row) validity_[row / 64] |= uint64_t{1} << (row % 64);
  }
  const bool is_list = type_.Is(kArray) || type_.Is(kMap);
  if (is_list && rows < size_) std::memcpy(&finished_elements_, data_.get() + rows * width_, sizeof(uint64_t));
  size_ = rows;
  for (Column& child : children_) child.Truncate(is_list ? finished_elements_ : rows);
}

void Column::AppendFrom(const ColumnView& source, size_t row) {
  if (source.IsNull(row)) return AppendNull();
  switch (type_.kind()) {
    case kString:
    case kBinary: return AppendString(source.GetString(row));
    case kArray:
    case kMap:
      children_[0].AppendRange(source.children[0], source.GetList(row).offset, source.GetList(row).length);
      return FinishList();
    case kStruct:
      for (size_t i = 0; i < children_.size(); ++i) children_[i].AppendFrom(source.children[i], row);
      return FinishStruct();
    default:
      if (width_ == sizeof(Int128)) return Append(source.Get<Int128>(row));
      if (width_ == sizeof(int64_t)) return Append(source.Get<int64_t>(row));
      if (width_ == sizeof(int32_t)) return Append(source.Get<int32_t>(row));
      if (width_ == sizeof(int16_t)) return Append(source.Get<int16_t>(row));
      return Append(source.Get<int8_t>(row));
  }
}

void Column::AppendRange(const ColumnView& source, size_t first_row, size_t rows) {
  if (rows == 0) return;
  Reserve(size_ + rows);
  const bool is_fixed_width = !type_.IsNested() && !type_.Is(kString) && !type_.Is(kBinary);
  if (is_fixed_width && !source.selection && !source.validity) {
    std::memcpy(data_.get() + size_ * width_, static_cast<const char*>(source.data) + first_row * width_,
                rows * width_);
    size_ += rows;
    return;
  }
  // The common layouts get loops that choose by type once.
  const auto each = [&](auto append) {
    for (size_t row = first_row; row < first_row + rows; ++row) source.IsNull(row) ? AppendNull() : append(row);
  };
  if (type_.Is(kString)) return each([&](size_t row) { AppendString(source.GetString(row)); });
  if (is_fixed_width && width_ == sizeof(int64_t)) return each([&](size_t row) { Append(source.Get<int64_t>(row)); });
  if (is_fixed_width && width_ == sizeof(int32_t)) return each([&](size_t row) { Append(source.Get<int32_t>(row)); });
  each([&](size_t row) { AppendFrom(source, row); });
}

void Column::AppendValue(const Value& value) {
  if (value.is_null()) return AppendNull();
  switch (type_.kind()) {
    case kBoolean: return Append(value.boolean());
    case kFloat: return Append(static_cast<float>(value.floating()));
    case kDouble: return Append(value.floating());
    case kDecimal: return AppendDecimal(value.decimal());
    case kString:
    case kBinary: return AppendString(value.string());
    case kCalendarInterval: return Append(value.interval());
    case kArray:
    case kMap:
      for (const Value& item : value.items()) children_[0].AppendValue(item);
      return FinishList();
    case kStruct:
      for (size_t i = 0; i < children_.size(); ++i) children_[i].AppendValue(value.items()[i]);
      return FinishStruct();
    default: return AppendInteger(value.integer());
  }
}

ColumnView Column::View() const {
  ColumnView view{.type = &type_, .data = data_.get(), .validity = validity_.empty() ? nullptr : validity_.data()};
  for (const Column& child : children_) view.children.push_back(child.View());
  return view;
}

size_t Column::ByteSize() const {
  size_t bytes = capacity_ * width_ + validity_.size() * sizeof(uint64_t) + (arena_ ? arena_->total_bytes : 0);
  for (const Column& child : children_) bytes += child.ByteSize();
  return bytes;
}

size_t Batch::ByteSize() const {
  size_t bytes = 0;
  for (const Column& column : columns) bytes += column.ByteSize();
  return bytes;
}

Batch MakeBatch(std::span<const Field> schema, size_t expected_rows) {
  Batch batch;
  for (const Field& field : schema) batch.columns.emplace_back(field.type, expected_rows);
  return batch;
}

}  // namespace skep
