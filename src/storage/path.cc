#include "storage/path.h"

#include <sys/random.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <ctime>
#include <vector>

#include "common/error.h"
#include "common/strings.h"

namespace skep::storage {
namespace {

int64_t NowMicros() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  return now.tv_sec * 1'000'000 + now.tv_nsec / 1000;
}

std::string WorkingFolder() {
  char folder[PATH_MAX];
  if (!getcwd(folder, sizeof folder)) throw SqlError(kIoError, "The working folder no longer exists");
  return folder;
}

}  // namespace

PathParts SplitPath(std::string_view path) {
  PathParts parts{.rest = path};
  const size_t colon = path.find_first_of(":/");
  if (colon == std::string_view::npos || path[colon] != ':') return parts;
  parts.scheme = path.substr(0, colon);
  parts.rest = path.substr(colon + 1);
  if (parts.rest.starts_with("//")) {
    const size_t end = std::min(parts.rest.find('/', 2), parts.rest.size());
    parts.authority = parts.rest.substr(2, end - 2);
    parts.rest.remove_prefix(end);
  }
  if (parts.rest.empty()) parts.rest = "/";
  return parts;
}

std::string NormalizePath(std::string_view text) {
  constexpr size_t kMostBytes = 8192;
  if (text.empty()) throw SqlError(kInvalidArgument, "A path cannot be empty");
  if (text.size() > kMostBytes) throw SqlError(kLimitExceeded, "A path is longer than {} bytes", kMostBytes);
  if (text.contains('\0')) throw SqlError(kInvalidArgument, "A path cannot hold a NUL character");
  const PathParts parts = SplitPath(text);
  const std::string scheme = parts.scheme.empty() ? "file" : ToLower(parts.scheme);
  const bool is_local = scheme == "file";
  const bool is_absolute = parts.rest.starts_with('/');
  if (is_local ? !parts.authority.empty() && parts.authority != "localhost" : !is_absolute) {
    throw SqlError(kInvalidArgument, "{} is not a path; write file:/folder or scheme://host/folder", text);
  }
  const std::string rest = is_absolute ? std::string(parts.rest) : Format("{}/{}", WorkingFolder(), parts.rest);
  std::vector<std::string_view> names;
  for (const std::string_view name : Split(rest, '/')) {
    if (name == "..") {
      if (!names.empty()) names.pop_back();
    } else if (!name.empty() && name != ".") {
      names.push_back(name);
    }
  }
  std::string path = is_local ? "file:" : Format("{}://{}", scheme, parts.authority);
  for (const std::string_view name : names) (path += '/') += name;
  if (names.empty()) path += '/';
  return path;
}

bool IsLocalPath(std::string_view path) { return path.starts_with("file:"); }

std::string JoinPath(std::string_view folder, std::string_view relative) {
  std::string path(folder);
  if (!path.ends_with('/') && !relative.empty()) path += '/';
  return path += relative;
}

std::string_view ParentPath(std::string_view path) {
  const size_t root = path.size() - SplitPath(path).rest.size();
  return path.substr(0, std::max(path.rfind('/'), root + 1));
}

std::string_view FileName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool IsWithin(std::string_view path, std::string_view folder) {
  if (!path.starts_with(folder)) return false;
  return path.size() == folder.size() || folder.ends_with('/') || path[folder.size()] == '/';
}

std::string_view RelativePath(std::string_view path, std::string_view folder) {
  path.remove_prefix(folder.size());
  if (path.starts_with('/')) path.remove_prefix(1);
  return path;
}

bool IsHiddenName(std::string_view name) {
  // The last two are an upload in progress and an object store's stand-in for a folder.
  return name.starts_with('.') || name.starts_with('_') || name.ends_with("._COPYING_") || name.ends_with("_$folder$");
}

int64_t NowMillis() { return NowMicros() / 1000; }

std::string UniqueName() {
  const int64_t micros = NowMicros();
  const time_t seconds = micros / 1'000'000;
  tm utc{};
  gmtime_r(&seconds, &utc);
  uint64_t random = 0;
  if (getrandom(&random, sizeof random, 0) != sizeof random) throw SqlError(kInternalError, "getrandom failed");
  return Format("{}{:02}{:02}-{:02}{:02}{:02}-{:06}-{:012x}", utc.tm_year + 1900, utc.tm_mon + 1, utc.tm_mday,
                utc.tm_hour, utc.tm_min, utc.tm_sec, micros % 1'000'000, random >> 16);
}

}  // namespace skep::storage
