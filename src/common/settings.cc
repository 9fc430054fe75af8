#include "common/settings.h"

#include <algorithm>
#include <array>

#include "common/error.h"
#include "common/strings.h"

namespace skep {
namespace {

struct Unit {
  std::string_view spellings;
  int64_t size;
};

constexpr std::array<Unit, 5> kByteUnits = {{{",b", 1},
                                             {"k,kb,kib", int64_t{1} << 10},
                                             {"m,mb,mib", int64_t{1} << 20},
                                             {"g,gb,gib", int64_t{1} << 30},
                                             {"t,tb,tib", int64_t{1} << 40}}};
constexpr std::array<Unit, 5> kTimeUnits = {{{",ms,msec", 1},
                                             {"s,sec,second,seconds", 1000},
                                             {"m,min,minute,minutes", 60'000},
                                             {"h,hour,hours", 3'600'000},
                                             {"d,day,days", 86'400'000}}};

std::string_view UnitOf(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of("-0123456789"), text.size()));
}

std::optional<int64_t> ParseQuantity(std::string_view text, std::span<const Unit> units, std::string_view bare_unit) {
  const std::string_view suffix = UnitOf(text);
  const std::optional<int64_t> count = ParseInteger(text.substr(0, text.size() - suffix.size()));
  const std::string wanted = ToLower(suffix.empty() ? bare_unit : Trim(suffix));
  for (const Unit& unit : units) {
    int64_t total = 0;
    if (count && std::ranges::contains(Split(unit.spellings, ','), wanted) &&
        !__builtin_mul_overflow(*count, unit.size, &total)) {
      return total;
    }
  }
  return std::nullopt;
}

template <typename T>
T Require(std::optional<T> parsed, const Settings& settings, const Setting& setting, std::string_view form) {
  if (!parsed) throw SqlError(kInvalidSetting, "{} must be {}, not '{}'", setting.name, form, settings.Get(setting));
  return *parsed;
}

}  // namespace

void Settings::Set(std::string_view name, std::string_view value) { entries_[std::string(name)] = value; }
void Settings::Unset(std::string_view name) { entries_.erase(std::string(name)); }

std::optional<std::string> Settings::Find(std::string_view name) const {
  if (const auto found = entries_.find(name); found != entries_.end()) return found->second;
  return parent_ ? parent_->Find(name) : std::nullopt;
}

Settings::Entries Settings::All() const {
  Entries all = entries_;
  if (parent_) all.merge(parent_->All());
  return all;
}

std::string Settings::Get(const Setting& setting) const {
  return Find(setting.name).value_or(std::string(setting.default_value));
}

bool Settings::GetBool(const Setting& setting) const {
  const std::string text = ToLower(Trim(Get(setting)));
  return Require(text == "true" || text == "false" ? std::optional(text == "true") : std::nullopt, *this, setting,
                 "true or false");
}

int64_t Settings::GetInt(const Setting& setting) const {
  return Require(ParseInteger(Trim(Get(setting))), *this, setting, "a whole number");
}

int64_t Settings::GetBytes(const Setting& setting) const {
  return Require(ParseQuantity(Trim(Get(setting)), kByteUnits, ""), *this, setting, "a size such as 512MB");
}

int64_t Settings::GetMillis(const Setting& setting) const {
  return Require(ParseQuantity(Trim(Get(setting)), kTimeUnits, UnitOf(setting.default_value)), *this, setting,
                 "a time such as 30s");
}

bool IsSecretSetting(std::string_view name) {
  constexpr std::array kMarks = {"password",   "passwd",    "pwd",    "secret",     "token",       "credential",
                                 "access.key", "store.url", "bindpw", "remote.url", "account.key", "encryption.key"};
  const std::string lower = ToLower(name);
  return std::ranges::any_of(kMarks, [&](const char* mark) { return lower.contains(mark); });
}

}  // namespace skep
