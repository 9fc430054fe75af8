#include "functions/strings/byte_split.h"

#include <algorithm>

#include "functions/strings/binding.h"
#include "sql/expr/array_kernel.h"
#include "sql/expr/kernel.h"

namespace skep {
namespace {

/// Stops when `visit` returns false.
template <typename Visit>
void ForEachPiece(std::string_view text, char separator, Visit visit) {
  size_t start = 0;
  for (size_t at = 0; at < text.size(); at += sizeof(uint64_t)) {
    const uint64_t word = LoadWord(text.data() + at, text.size() - at);
    for (uint64_t marks = MarkBytes(word, separator); marks; marks &= marks - 1) {
      const size_t end = at + FirstMark(marks);
      if (!visit(std::string_view(text.data() + start, end - start))) return;
      start = end + 1;
    }
  }
  visit(std::string_view(text.data() + start, text.size() - start));
}

class OnePiece final : public Kernel {
 public:
  OnePiece(char separator, size_t position) : separator_(separator), position_(position) {}

  void Run(std::span<const ColumnView> args, size_t rows, Column& out) const override {
    for (size_t row = 0; row < rows; ++row) {
      size_t left = position_;
      if (!args[0].IsNull(row)) {
        ForEachPiece(args[0].GetString(row), separator_, [&](std::string_view piece) {
          if (--left == 0) out.AppendString(piece);
          return left > 0;
        });
      }
      if (left > 0) out.AppendNull();
    }
  }

 private:
  char separator_;
  size_t position_;
};

class AllPieces final : public Kernel, public ArrayKernel {
 public:
  explicit AllPieces(char separator) : separator_(separator) {}

  void Run(std::span<const ColumnView> args, size_t rows, Column& out) const override {
    for (size_t row = 0; row < rows; ++row) args[0].IsNull(row) ? out.AppendNull() : Split(args[0].GetString(row), out);
  }

  // A query that takes a late piece tends to take many, and they can share one array.
  std::shared_ptr<const Kernel> Element(size_t position) const override {
    constexpr size_t kEarlyPieces = 8;
    return position <= kEarlyPieces ? std::make_shared<OnePiece>(separator_, position) : nullptr;
  }

 private:
  void Split(std::string_view text, Column& out) const {
    if (text.size() >= kMaxArrayLength) CheckArrayLength(std::ranges::count(text, separator_) + 1);
    ForEachPiece(text, separator_, [&pieces = out.child(0)](std::string_view piece) {
      pieces.AppendString(piece);
      return true;
    });
    out.FinishList();
  }

  char separator_;
};

}  // namespace

ExprPtr SplitAtByte(ExprPtr text, char separator) {
  return MakeKernelCall(std::make_shared<AllPieces>(separator), DataType::Array(kString), {std::move(text)});
}

}  // namespace skep
