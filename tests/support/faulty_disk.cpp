#include "tests/support/faulty_disk.h"

#include <fstream>
#include <sstream>
#include <utility>

namespace faultline {

FaultyDisk::FaultyDisk() {
  installed = this;
  vfs_.zName = "faulty";
  vfs_.xOpen = open;
  vfs_.xDelete = remove;
  sqlite3_vfs_register(&vfs_, 1);
}

FaultyDisk::~FaultyDisk() {
  sqlite3_vfs_unregister(&vfs_);
  sqlite3_vfs_register(real_, 1);
  installed = nullptr;
}

void FaultyDisk::Change::apply_to(std::string& content) const {
  content.resize(bytes.empty() ? offset : std::max(content.size(), offset + bytes.size()));
  content.replace(offset, bytes.size(), bytes);
}

void FaultyDisk::cut_power(const std::filesystem::path& folder,
                           const std::function<bool()>& survives) const {
  std::filesystem::create_directories(folder);
  for (const auto& [name, image] : images_) {
    std::string content = image.synced;
    for (const Change& change : image.unsynced) {
      if (survives()) change.apply_to(content);
    }
    std::ofstream(folder / std::filesystem::path(name).filename()) << content;
  }
}

const FaultyDisk::Methods& FaultyDisk::methods_of(const sqlite3_file* file) {
  return *reinterpret_cast<const Methods*>(file->pMethods);
}

int FaultyDisk::open(sqlite3_vfs* /*vfs*/, const char* name, sqlite3_file* file, int flags,
                     int* given_flags) {
  const int result = installed->real_->xOpen(installed->real_, name, file, flags, given_flags);
  if (result != SQLITE_OK || name == nullptr || (flags & SQLITE_OPEN_READWRITE) == 0) return result;
  const auto [entry, is_new] = installed->images_.try_emplace(name);
  if (is_new) {
    std::ostringstream content;
    content << std::ifstream(name).rdbuf();
    entry->second.synced = content.str();
  }
  Methods& methods =
      installed->methods_.emplace_back(Methods{*file->pMethods, file->pMethods, &entry->second});
  methods.replaced.xWrite = write;
  methods.replaced.xTruncate = truncate;
  methods.replaced.xSync = sync;
  file->pMethods = &methods.replaced;
  return result;
}

int FaultyDisk::remove(sqlite3_vfs* /*vfs*/, const char* name, int syncs_folder) {
  installed->images_[name] = {};
  return installed->real_->xDelete(installed->real_, name, syncs_folder);
}

int FaultyDisk::write(sqlite3_file* file, const void* bytes, int size, sqlite3_int64 offset) {
  if (const int fault = installed->before_operation()) return fault;
  methods_of(file).image->unsynced.push_back(
      {static_cast<std::size_t>(offset), std::string(static_cast<const char*>(bytes), size)});
  return methods_of(file).real->xWrite(file, bytes, size, offset);
}

int FaultyDisk::truncate(sqlite3_file* file, sqlite3_int64 size) {
  if (const int fault = installed->before_operation()) return fault;
  methods_of(file).image->unsynced.push_back({static_cast<std::size_t>(size), ""});
  return methods_of(file).real->xTruncate(file, size);
}

int FaultyDisk::sync(sqlite3_file* file, int /*flags*/) {
  if (const int fault = installed->before_operation()) return fault;
  Image& image = *methods_of(file).image;
  for (const Change& change : std::exchange(image.unsynced, {})) change.apply_to(image.synced);
  return SQLITE_OK;
}

}  // namespace faultline
