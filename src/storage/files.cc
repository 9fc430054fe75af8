#include "storage/files.h"

#include <algorithm>
#include <mutex>

#include "common/strings.h"
#include "storage/fs/local_file_system.h"
#include "storage/fs/remote_file_systems.h"

namespace skep::storage {
namespace {

constexpr Setting kDefaultFileSystem{"fs.defaultFS", "file:///", "Where a path without a scheme is."};

bool Covers(std::string_view pattern, std::string_view path) {
  return pattern.ends_with('*') ? path.starts_with(pattern.substr(0, pattern.size() - 1)) : IsWithin(path, pattern);
}

/// The normalised path, and the file system that has it.
struct Place {
  std::string path;
  std::string identity;
  FileSystem* system;
};

}  // namespace

struct Files::State {
  std::string Qualify(std::string_view text) const {
    const PathParts parts = SplitPath(text);
    const bool lacks_host = parts.scheme == SplitPath(default_root).scheme && parts.authority.empty();
    if (!text.starts_with('/') && (!lacks_host || IsLocalPath(default_root))) return NormalizePath(text);
    return NormalizePath(JoinPath(default_root, parts.rest.substr(1)));
  }

  enum class Verdict : uint8_t { kAllowed, kOutside, kProtected };

  Verdict Judge(const std::string& identity) {
    const std::lock_guard lock(mutex);
    size_t nearest_root = 0;
    for (const std::string& root : roots) {
      if (IsWithin(identity, root)) nearest_root = std::max(nearest_root, root.size());
    }
    if (nearest_root == 0) return Verdict::kOutside;
    const auto shuts = [&](const std::string& own) { return own.size() >= nearest_root && Covers(own, identity); };
    return std::ranges::any_of(protected_paths, shuts) ? Verdict::kProtected : Verdict::kAllowed;
  }

  void CheckHoldsNothingProtected(const Place& place) {
    const std::lock_guard lock(mutex);
    if (std::ranges::any_of(protected_paths, [&](const std::string& own) { return IsWithin(own, place.identity); })) {
      throw SqlError(kAccessDenied, "{} holds some of skep's own files", place.path);
    }
  }

  bool IsLinked(const std::string& path, const std::string& identity) {
    if (path == identity || !IsLocalPath(path)) return false;
    const std::lock_guard lock(mutex);
    return std::ranges::none_of(linked_roots, [&](const auto& root) {
      return IsWithin(path, root.first) && JoinPath(root.second, RelativePath(path, root.first)) == identity;
    });
  }

  void AddRoot(const std::string& path, std::string_view suffix) {
    std::string identity = RealPath(path);
    const std::lock_guard lock(mutex);
    if (identity != path) linked_roots.emplace(path, identity);
    identity += suffix;
    if (!std::ranges::contains(roots, identity)) roots.push_back(std::move(identity));
  }

  FileSystem& SystemOf(const std::string& path) {
    if (IsLocalPath(path)) return *local;
    const auto [scheme, authority, rest] = SplitPath(path);
    if (!IsS3(scheme) && scheme != "hdfs" && scheme != "webhdfs" && scheme != "swebhdfs") {
      throw SqlError(kUnsupported, "{}: is not supported; file:, s3a: and hdfs: are", scheme);
    }
    const std::lock_guard lock(mutex);
    std::unique_ptr<FileSystem>& system = remote[Format("{}://{}", IsS3(scheme) ? "s3a" : scheme, authority)];
    if (system) return *system;
    system = IsS3(scheme) ? MakeS3FileSystem(authority, settings) : MakeHdfsFileSystem(scheme, authority, settings);
    return *system;
  }

  Place Enter(std::string_view text) {
    std::string path = Qualify(text);
    std::string identity = RealPath(path);
    const Verdict verdict = Judge(identity);
    if (verdict == Verdict::kProtected) throw SqlError(kAccessDenied, "{} is among skep's own files", path);
    if (verdict == Verdict::kOutside) {
      throw SqlError(kAccessDenied, "{} is outside the warehouse and the folders that the server's setting {} lists",
                     path, kAllowedPaths.name);
    }
    FileSystem* system = &SystemOf(path);
    return {std::move(path), std::move(identity), system};
  }

  Place EnterToRemove(std::string_view text) {
    Place place = Enter(text);
    if (IsWithin(warehouse_identity, place.identity)) {
      throw SqlError(kInvalidOperation, "{} holds the whole warehouse, so skep will not move or remove it", place.path);
    }
    CheckHoldsNothingProtected(place);
    return place;
  }

  Settings settings;
  std::string default_root;
  std::string warehouse;
  std::string warehouse_identity;
  std::unique_ptr<FileSystem> local = MakeLocalFileSystem();

  std::mutex mutex;
  std::vector<std::string> roots;                             // Identities. Guarded by mutex.
  std::map<std::string, std::string> linked_roots;            // As named, to identity. Guarded by mutex.
  std::vector<std::string> protected_paths;                   // Identities. Guarded by mutex.
  std::map<std::string, std::unique_ptr<FileSystem>> remote;  // Guarded by mutex.
};

Files::Files(std::string_view warehouse, const Settings& settings) : state_(std::make_unique<State>()) {
  state_->default_root = NormalizePath(settings.Get(kDefaultFileSystem));
  state_->settings = settings;
  state_->warehouse = state_->Qualify(warehouse);
  state_->warehouse_identity = RealPath(state_->warehouse);
  Allow(state_->warehouse);
  const std::string roots = settings.Get(kAllowedPaths);
  for (const std::string_view root : Split(roots, ',')) {
    if (!Trim(root).empty()) Allow(Trim(root));
  }
}

Files::~Files() = default;

const std::string& Files::warehouse() const { return state_->warehouse; }

void Files::Allow(std::string_view root) { state_->AddRoot(NormalizePath(root), ""); }

void Files::AllowBelow(std::string_view folder) { state_->AddRoot(NormalizePath(folder), "/"); }

void Files::Protect(std::string_view path) {
  std::string identity = RealPath(NormalizePath(path));
  const std::lock_guard lock(state_->mutex);
  state_->protected_paths.push_back(std::move(identity));
}

std::string Files::Resolve(std::string_view text) {
  Place place = state_->Enter(text);
  if (place.identity.contains(Format("/{}", kInternalPrefix))) {
    throw SqlError(kAccessDenied, "{} is among skep's own files", place.path);
  }
  state_->CheckHoldsNothingProtected(place);
  return std::move(place.path);
}

std::string Files::Qualify(std::string_view text) const { return state_->Qualify(text); }

bool Files::IsAllowed(const std::string& path) {
  return state_->Judge(RealPath(state_->Qualify(path))) == State::Verdict::kAllowed;
}

bool Files::IsLinked(std::string_view text) const {
  const std::string path = state_->Qualify(text);
  return state_->IsLinked(path, RealPath(path));
}

bool Files::Holds(std::string_view folder, std::string_view path) const {
  return IsWithin(RealPath(state_->Qualify(path)), RealPath(state_->Qualify(folder)));
}

std::string Files::HomeOf(const std::string& folder) const {
  return IsWithin(RealPath(folder), state_->warehouse_identity) ? state_->warehouse : folder;
}

std::optional<FileInfo> Files::Stat(const std::string& path) {
  const Place place = state_->Enter(path);
  return place.system->Stat(place.path);
}

std::optional<std::vector<FileInfo>> Files::List(const std::string& folder) {
  const Place place = state_->Enter(folder);
  std::optional<std::vector<FileInfo>> entries = place.system->List(place.path);
  if (entries && state_->IsLinked(place.path, place.identity)) {
    for (FileInfo& entry : *entries) entry.is_linked = true;
  }
  return entries;
}

std::unique_ptr<InputFile> Files::Open(const FileInfo& file) {
  const Place place = state_->Enter(file.path);
  return place.system->Open({.path = place.path, .size = file.size, .modified_nanos = file.modified_nanos});
}

std::unique_ptr<OutputFile> Files::Create(const std::string& path) {
  const Place place = state_->Enter(path);
  return place.system->Create(place.path);
}

void Files::MakeFolders(const std::string& folder) {
  const Place place = state_->Enter(folder);
  place.system->MakeFolders(place.path);
}

bool Files::Rename(const std::string& from, const std::string& to) {
  const Place source = state_->EnterToRemove(from);
  const Place target = state_->Enter(to);
  return source.system == target.system && source.system->Rename(source.path, target.path);
}

void Files::Remove(const std::string& path) {
  const Place place = state_->EnterToRemove(path);
  place.system->Remove(place.path);
}

bool Files::RemoveIfEmpty(const std::string& folder) {
  const Place place = state_->Enter(folder);
  return place.path != state_->warehouse && place.system->RemoveIfEmpty(place.path);
}

// Not checked against the roots: it reads and changes nothing, and the folder above a root may need it.
void Files::Sync(std::span<const std::string> paths) {
  std::vector<std::string> local;
  for (const std::string& path : paths) {
    if (std::string qualified = state_->Qualify(path); IsLocalPath(qualified)) local.push_back(std::move(qualified));
  }
  state_->local->Sync(local);
}

void Files::Move(const std::string& from, const std::string& to) {
  const std::string target = state_->Qualify(to);
  const std::string folder(ParentPath(target));
  if (!IsS3(SplitPath(folder).scheme) && IsAllowed(folder)) MakeFolders(folder);
  if (Rename(from, target)) return;
  const std::optional<FileInfo> source = Stat(from);
  if (!source) throw SqlError(kPathNotFound, "Cannot move {}: it does not exist", from);
  Copy(*source, target);
  Sync(std::span(&folder, 1));
  Remove(from);
}

void Files::Copy(const FileInfo& from, const std::string& to) {
  constexpr int64_t kBlockBytes = 8 << 20;
  if (from.is_folder) {
    MakeFolders(to);
    for (const FileInfo& entry : List(from.path).value_or(std::vector<FileInfo>{})) {
      Copy(entry, JoinPath(to, FileName(entry.path)));
    }
  } else {
    const std::unique_ptr<InputFile> input = Open(from);
    const std::unique_ptr<OutputFile> output = Create(to);
    std::string block;
    for (int64_t offset = 0; offset < input->size(); offset += kBlockBytes) {
      block.resize(std::min(kBlockBytes, input->size() - offset));
      input->Read(offset, block);
      output->Write(block);
    }
    output->Close();
  }
  Sync(std::span(&to, 1));
}

std::optional<std::string> Files::ReadText(const std::string& path) {
  constexpr int64_t kMostBytes = 1 << 30;
  const std::optional<FileInfo> file = Stat(path);
  if (!file) return std::nullopt;
  try {
    const std::unique_ptr<InputFile> input = Open(*file);
    if (input->size() > kMostBytes) throw SqlError(kLimitExceeded, "{} is larger than {} bytes", path, kMostBytes);
    std::string text(input->size(), '\0');
    input->Read(0, text);
    return text;
  } catch (const SqlError& error) {
    if (error.kind() == kPathNotFound) return std::nullopt;
    throw;
  }
}

void Files::WriteText(const std::string& path, std::string_view text) {
  const Place place = state_->Enter(path);
  // An object appears whole in any case.
  const std::string draft = IsS3(SplitPath(place.path).scheme) ? place.path : Format("{}{}", place.path, kDraftSuffix);
  const std::unique_ptr<OutputFile> output = place.system->Create(draft);
  try {
    output->Write(text);
    output->Close();
    Sync(std::span(&draft, 1));
    if (draft != place.path) place.system->Rename(draft, place.path);
  } catch (const SqlError&) {
    if (draft != place.path) place.system->Remove(draft);
    throw;
  }
  const std::string folder(ParentPath(place.path));
  Sync(std::span(&folder, 1));
}

}  // namespace skep::storage
