#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

namespace faultline {

class RuleBook;

/// The built-in catalogue and a user's own rules (docs/rules.md), compiled.
/// Immutable and cheap to copy; any number of threads may share one.
class Rules {
 public:
  /// The built-in catalogue alone.
  Rules();

  /// The built-in catalogue plus the rules in `toml`. Throws an Error that names `file` and the
  /// line of a bad rule.
  static Rules parse(std::string_view toml, std::string_view file);
  /// As `parse`, with the contents of `file`. Also throws Error if the file cannot be read.
  static Rules load(const std::filesystem::path& file);

  const RuleBook& book() const { return *book_; }

 private:
  explicit Rules(std::shared_ptr<const RuleBook> book) : book_(std::move(book)) {}

  std::shared_ptr<const RuleBook> book_;
};

}  // namespace faultline
