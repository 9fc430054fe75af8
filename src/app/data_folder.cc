#include "app/data_folder.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "common/error.h"

namespace skep {
namespace {

namespace fs = std::filesystem;

std::string MakeFolder(const std::string& path) {
  std::error_code failure;
  fs::create_directories(path, failure);
  std::string absolute = failure ? "" : fs::canonical(path, failure).string();
  if (failure) throw SqlError(kIoError, "Cannot use the folder '{}': {}", path, failure.message());
  return absolute;
}

/// A start clears two folders of what the last run left. Where there was no last run, their files are someone else's.
void CheckNothingWouldBeLost(const fs::path& folder) {
  for (const fs::path& cleared : {folder / "scratch", folder / kWritesFolder}) {
    std::error_code absent;
    if (fs::is_empty(cleared, absent) || absent) continue;
    if (fs::exists(folder / "skep.lock") || fs::exists(folder / "skep.home")) return;
    throw SqlError(kConflict, "'{}' is not skep's, and skep would empty it. Move it, or give another --data-dir",
                   cleared.string());
  }
}

/// The kernel lets go of the lock however the process ends.
int Lock(const std::string& folder) {
  CheckNothingWouldBeLost(folder);
  const int file = open((folder + "/skep.lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (file < 0) throw SqlError(kIoError, "Cannot use the folder '{}': {}", folder, std::strerror(errno));
  flock whole{.l_type = F_WRLCK, .l_whence = SEEK_SET};
  if (fcntl(file, F_SETLK, &whole) == 0) return file;

  const int cause = errno;
  const bool is_held = fcntl(file, F_GETLK, &whole) == 0 && whole.l_type != F_UNLCK;
  close(file);
  if (!is_held) throw SqlError(kIoError, "Cannot lock the folder '{}': {}", folder, std::strerror(cause));
  throw SqlError(kConflict,
                 "The folder '{}' is in use by process {}. Connect to that server, or give another --data-dir", folder,
                 whole.l_pid);
}

}  // namespace

DataFolder::DataFolder(const std::string& path) : path_(MakeFolder(path)), lock_(Lock(path_)) {}

DataFolder::~DataFolder() { close(lock_); }

std::string DataFolder::PathOf(std::string_view name) const { return Format("{}/{}", path_, name); }

std::string DataFolder::MakeScratch(std::string_view name) const {
  std::string folder = PathOf(name);
  fs::remove_all(folder);
  fs::permissions(MakeFolder(folder), fs::perms::owner_all);
  return folder;
}

}  // namespace skep
