#include "functions/regex/matcher.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>

#include "common/error.h"
#include "common/utf8.h"
#include "functions/regex/java_syntax.h"

namespace skep {
namespace {

constexpr size_t kRecentPatterns = 128;
constexpr uint32_t kMaxMatchSteps = 100'000'000;
constexpr uint32_t kMaxLookBehind = 10'000;
constexpr size_t kMinStackBytes = size_t{64} << 10;
constexpr size_t kMaxStackBytes = size_t{16} << 20;

template <typename T, void (*kFree)(T*)>
struct Freer {
  void operator()(T* object) const { kFree(object); }
};

template <typename T, void (*kFree)(T*)>
using Owned = std::unique_ptr<T, Freer<T, kFree>>;

template <typename T>
T* Allocated(T* object) {
  if (!object) throw std::bad_alloc();
  return object;
}

PCRE2_SPTR Bytes(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.data()); }

std::string Explain(int error) {
  PCRE2_UCHAR message[256] = {};
  pcre2_get_error_message(error, message, sizeof message);
  return reinterpret_cast<const char*>(message);
}

}  // namespace

struct RegexMatcher::Regex {
  explicit Regex(std::string_view java_pattern) : pattern(java_pattern) {
    TranslatedRegex translated = TranslateJavaRegex(pattern);
    literal = std::move(translated.literal);
    if (!literal.empty()) return;

    const Owned<pcre2_compile_context, pcre2_compile_context_free> context(
        Allocated(pcre2_compile_context_create(nullptr)));
    pcre2_set_compile_extra_options(context.get(), PCRE2_EXTRA_ALLOW_SURROGATE_ESCAPES);
    pcre2_set_max_varlookbehind(context.get(), kMaxLookBehind);
    int error = 0;
    PCRE2_SIZE offset = 0;
    code.reset(pcre2_compile(Bytes(translated.pattern), translated.pattern.size(), PCRE2_UTF | PCRE2_MATCH_INVALID_UTF,
                             &error, &offset, context.get()));
    if (!code || (error = pcre2_jit_compile(code.get(), PCRE2_JIT_COMPLETE)) != 0) {
      ThrowInvalidRegex(pattern, Explain(error));
    }
    pcre2_pattern_info(code.get(), PCRE2_INFO_CAPTURECOUNT, &groups);
  }

  std::string pattern;
  /// There is either this or `code`.
  std::string literal;
  Owned<pcre2_code, pcre2_code_free> code;
  uint32_t groups = 0;
};

struct RegexMatcher::Scratch {
  explicit Scratch(uint32_t groups)
      : data(Allocated(pcre2_match_data_create(groups + 1, nullptr))),
        context(Allocated(pcre2_match_context_create(nullptr))) {
    pcre2_set_match_limit(context.get(), kMaxMatchSteps);
  }

  Owned<pcre2_match_data, pcre2_match_data_free> data;
  Owned<pcre2_match_context, pcre2_match_context_free> context;
  /// Made only when a match outgrows the thread's own stack, as it takes a system call.
  Owned<pcre2_jit_stack, pcre2_jit_stack_free> stack;
};

RegexMatcher::RegexMatcher() = default;
RegexMatcher::RegexMatcher(const RegexMatcher& other) : recent_(other.recent_) {}
RegexMatcher::~RegexMatcher() = default;

void RegexMatcher::Use(std::string_view pattern) {
  auto found = std::ranges::find(recent_, pattern, &Regex::pattern);
  if (found == recent_.end()) {
    auto compiled = std::make_shared<const Regex>(pattern);
    if (recent_.size() == kRecentPatterns) recent_.pop_back();
    found = recent_.insert(recent_.end(), std::move(compiled));
  }
  regex_ = found->get();
  pattern_ = regex_->pattern;
  literal_ = regex_->literal;
  group_count_ = static_cast<int>(regex_->groups);
  if (regex_->code && (!scratch_ || pcre2_get_ovector_count(scratch_->data.get()) <= regex_->groups)) {
    scratch_ = std::make_unique<Scratch>(regex_->groups);
    offsets_ = pcre2_get_ovector_pointer(scratch_->data.get());
  }
}

bool RegexMatcher::FindPattern() {
  if (next_ > text_.size()) return false;
  const int result = pcre2_jit_match(regex_->code.get(), Bytes(text_), text_.size(), next_, 0, scratch_->data.get(),
                                     scratch_->context.get());
  if (result == PCRE2_ERROR_NOMATCH) return false;
  if (result == PCRE2_ERROR_JIT_STACKLIMIT && !scratch_->stack) {
    scratch_->stack.reset(Allocated(pcre2_jit_stack_create(kMinStackBytes, kMaxStackBytes, nullptr)));
    pcre2_jit_stack_assign(scratch_->context.get(), nullptr, scratch_->stack.get());
    return FindPattern();
  }
  if (result < 0) {
    throw SqlError(kLimitExceeded, "The regular expression '{}' backtracks too much on a string of {} bytes", pattern_,
                   text_.size());
  }
  start_ = offsets_[0];
  end_ = offsets_[1];
  next_ = start_ == end_ ? utf8::Skip(text_, end_) : end_;
  return true;
}

int RegexMatcher::GroupNumber(const std::string& name) const {
  return regex_->code ? pcre2_substring_number_from_name(regex_->code.get(), Bytes(name)) : -1;
}

}  // namespace skep
