#include "storage/fs/local_file_system.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstring>
#include <set>

#include "storage/path.h"

namespace skep::storage {
namespace {

bool IsMissing() { return errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG; }

FileInfo Describe(std::string path, const struct stat& status) {
  return {.path = std::move(path),
          .size = S_ISDIR(status.st_mode) ? 0 : status.st_size,
          .modified_nanos = status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec,
          .is_folder = S_ISDIR(status.st_mode)};
}

class LocalInput final : public InputFile {
 public:
  // O_NONBLOCK keeps a named pipe from holding up the open.
  explicit LocalInput(std::string path)
      : path_(std::move(path)), file_(open(SystemName(path_), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    struct stat status{};
    if (file_.get() < 0 || fstat(file_.get(), &status) != 0) throw SystemError("open", path_);
    if (!S_ISREG(status.st_mode)) throw SqlError(kUnreadableFile, "{} is not a regular file", path_);
    size_ = status.st_size;
  }

  int64_t size() const override { return size_; }

  void Read(int64_t offset, std::span<char> buffer) override {
    while (!buffer.empty()) {
      const ssize_t count = pread(file_.get(), buffer.data(), buffer.size(), offset);
      if (count < 0 && errno == EINTR) continue;
      if (count < 0) throw SystemError("read", path_);
      if (count == 0) throw SqlError(kUnreadableFile, "{} ends too early: it is damaged or being rewritten", path_);
      buffer = buffer.subspan(count);
      offset += count;
    }
  }

 private:
  std::string path_;
  Descriptor file_;
  int64_t size_;
};

class LocalOutput final : public OutputFile {
 public:
  explicit LocalOutput(std::string path)
      : path_(std::move(path)),
        file_(open(SystemName(path_), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0666)) {
    if (file_.get() < 0) throw SystemError("create", path_);
  }

  void Write(std::string_view bytes) override {
    constexpr size_t kWritebackBytes = 2 << 20;
    unflushed_ += bytes.size();
    while (!bytes.empty()) {
      const ssize_t count = write(file_.get(), bytes.data(), bytes.size());
      if (count < 0 && errno == EINTR) continue;
      if (count < 0) throw SystemError("write", path_);
      bytes.remove_prefix(count);
    }
    // Only a hint: the disk starts on the file now, which leaves little for Sync to wait for.
    if (unflushed_ >= kWritebackBytes) {
      sync_file_range(file_.get(), 0, 0, SYNC_FILE_RANGE_WRITE);
      unflushed_ = 0;
    }
  }

  void Close() override {
    if (close(file_.Release()) != 0) throw SystemError("write", path_);
  }

 private:
  std::string path_;
  Descriptor file_;
  size_t unflushed_ = 0;
};

class LocalFileSystem final : public FileSystem {
 public:
  std::optional<FileInfo> Stat(const std::string& path) override {
    struct stat status{};
    if (stat(SystemName(path), &status) == 0) return Describe(path, status);
    if (IsMissing()) return std::nullopt;
    throw SystemError("look at", path);
  }

  std::optional<std::vector<FileInfo>> List(const std::string& folder) override {
    std::vector<FileInfo> entries;
    const bool is_folder = ForEachName(folder, [&](int descriptor, const char* name) {
      struct stat status{};
      const auto look = [&](int flags) {
        if (fstatat(descriptor, name, &status, flags) == 0) return true;
        if (errno != ENOENT) throw SystemError("look at", JoinPath(folder, name));
        return false;
      };
      if (!look(AT_SYMLINK_NOFOLLOW)) return;
      const bool is_link = S_ISLNK(status.st_mode);
      if (is_link) look(0);  // A link to nothing is listed too, so that reading it fails.
      entries.push_back(Describe(JoinPath(folder, name), status));
      entries.back().is_linked = is_link;
    });
    if (is_folder) return entries;
    std::optional<FileInfo> file = Stat(folder);
    if (!file || file->is_folder) return std::nullopt;
    return std::vector{std::move(*file)};
  }

  std::unique_ptr<InputFile> Open(const FileInfo& file) override { return std::make_unique<LocalInput>(file.path); }
  std::unique_ptr<OutputFile> Create(const std::string& path) override { return std::make_unique<LocalOutput>(path); }

  void MakeFolders(const std::string& folder) override {
    if (mkdir(SystemName(folder), 0777) == 0) return;
    if (errno == ENOENT) {
      MakeFolders(std::string(ParentPath(folder)));
      if (mkdir(SystemName(folder), 0777) == 0) return;
    }
    if (errno != EEXIST) throw SystemError("make the folder", folder);
    if (!Stat(folder).value_or(FileInfo{}).is_folder) throw SqlError(kIoError, "{} is not a folder", folder);
  }

  bool Rename(const std::string& from, const std::string& to) override {
    if (rename(SystemName(from), SystemName(to)) == 0) return true;
    if (errno == EXDEV) return false;
    throw SystemError(Format("move {} to", from), to);
  }

  void Remove(const std::string& path) override {
    if (unlink(SystemName(path)) == 0 || IsMissing()) return;
    if (errno != EISDIR) throw SystemError("remove", path);
    ForEachName(path, [&](int, const char* name) { Remove(JoinPath(path, name)); });
    if (rmdir(SystemName(path)) != 0 && errno != ENOENT) throw SystemError("remove", path);
  }

  bool RemoveIfEmpty(const std::string& folder) override { return rmdir(SystemName(folder)) == 0 || errno == ENOENT; }

  void Sync(std::span<const std::string> paths) override {
    // Each fsync waits for the disk, so for many paths it is faster to flush their whole volume once.
    constexpr size_t kMostSyncedSingly = 64;
    std::set<dev_t> synced_volumes;
    for (const std::string& path : paths) {
      const Descriptor file(open(SystemName(path), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
      struct stat status{};
      if (file.get() < 0 && IsMissing()) continue;
      if (file.get() < 0 || fstat(file.get(), &status) != 0) throw SystemError("open", path);
      const bool failed = paths.size() <= kMostSyncedSingly
                              ? fsync(file.get()) != 0
                              : synced_volumes.insert(status.st_dev).second && syncfs(file.get()) != 0;
      if (failed) throw SystemError("write", path);
    }
  }

 private:
  /// False if there is no such folder.
  template <typename Visit>
  static bool ForEachName(const std::string& folder, Visit visit) {
    const auto close = [](DIR* opened) { closedir(opened); };
    const std::unique_ptr<DIR, decltype(close)> directory(opendir(SystemName(folder)));
    if (!directory && IsMissing()) return false;
    if (!directory) throw SystemError("list", folder);
    while (true) {
      errno = 0;
      const dirent* entry = readdir(directory.get());
      if (!entry && errno != 0) throw SystemError("list", folder);
      if (!entry) return true;
      const std::string_view name = entry->d_name;
      if (name != "." && name != "..") visit(dirfd(directory.get()), entry->d_name);
    }
  }
};

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

SqlError SystemError(std::string_view action, std::string_view path) {
  const int code = errno;
  const ErrorKind kind = code == ENOSPC || code == EDQUOT ? kDiskFull : code == ENOENT ? kPathNotFound : kIoError;
  return {kind, "Cannot {} {}: {}", action, path, strerrordesc_np(code)};
}

std::string ResolveLinks(const std::string& path) {
  char resolved[PATH_MAX];
  std::string existing = path;
  while (!realpath(SystemName(existing), resolved)) {
    // What cannot be entered cannot be opened either, so its name is all that matters.
    if (!IsMissing() && errno != EACCES) throw SystemError("look at", existing);
    existing.resize(ParentPath(existing).size());
  }
  return JoinPath(Format("file:{}", resolved), RelativePath(path, existing));
}

std::unique_ptr<FileSystem> MakeLocalFileSystem() { return std::make_unique<LocalFileSystem>(); }

}  // namespace skep::storage
