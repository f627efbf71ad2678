#include "triage/log_source.h"

#include "base/pattern.h"
#include "base/text.h"
#include "faultline/error.h"
#include "parsers/input/archive.h"
#include "parsers/input/line_reader.h"

namespace faultline {
namespace {

/// How many archives may be inside one another. Compression does not count.
constexpr int max_archive_depth = 3;

/// Stands in for a log that could not be read. It names no error, so its outcome is unknown unless
/// the CI system gave one, and no gate passes on it unawares.
constexpr std::string_view lost_log_text =
    "faultline skipped this file, which is damaged or in a form that it does not read.\n";

bool has_extension(std::string_view path, std::initializer_list<std::string_view> extensions) {
  const std::string name = to_lower(path);
  return std::ranges::any_of(extensions, [&](auto ending) { return name.ends_with(ending); });
}

bool is_named_like_a_log(std::string_view path) {
  static const Pattern log_name(
      R"((?i)\.(?:log|txt|xml|out|err)(?:\.\d+)?(?:\.(?:gz|zst|xz|bz2))?$)");
  // macOS puts a binary `._name` beside each file that it archives.
  return log_name.matches(path) && !file_name_of(path).starts_with("._");
}

/// Whether the file is a zip or a tar that a build makes or uses, rather than one of logs.
bool is_package(std::string_view path) {
  return has_extension(path,
                       {".jar",   ".war",   ".ear",  ".aar",   ".apk",  ".ipa", ".whl", ".egg",
                        ".conda", ".nupkg", ".gem",  ".crate", ".vsix", ".xpi", ".npz", ".pt",
                        ".pth",   ".docx",  ".xlsx", ".pptx",  ".odt",  ".ods"});
}

bool shows_a_result(const LogReport& report) {
  return !report.formats.empty() ||
         std::ranges::any_of(report.failures, [](const Failure& failure) {
           return failure.confidence == Confidence::high;
         });
}

/// Reads the logs of one file, and of the archives in it.
class LogWalk {
 public:
  LogWalk(const LogVisitor& visitor, const ReadingLimits& limits)
      : visitor_(visitor), limits_(limits) {}

  std::vector<SkippedFile> read(Archive& archive) && {
    while (const std::optional<std::string> entry = archive.next_entry()) {
      if (entry->empty()) {
        take("", parse(archive, ""));
      } else {
        read_entry(archive, *entry, 1);
      }
    }
    if (has_found_log_) return std::move(skipped_);
    const auto lost = std::ranges::find_if(skipped_, &SkippedFile::may_be_log);
    if (lost == skipped_.end()) {
      throw Error(Error::Code::not_text, "the archive holds no text file");
    }
    throw Error(Error::Code::invalid, concat({lost->file, ": ", lost->reason}));
  }

 private:
  /// Reads the present entry of an archive, which is the `depth`th from the outside.
  // NOLINTNEXTLINE(misc-no-recursion): max_archive_depth bounds it
  void read_entry(Archive& archive, const std::string& path, int depth) try {
    if (archive.is_at_link()) return skip({path, "it is a symbolic link"});
    if (is_package(path)) return skip({path, "it is a package or a document"});
    Archive inner = archive.open_entry();
    while (const std::optional<std::string> entry = inner.next_entry()) {
      if (entry->empty()) return read_log(inner, path, depth);
      if (depth == max_archive_depth) {
        return skip({path, concat({"archives are read ", std::to_string(depth), " deep"}), true});
      }
      read_entry(inner, concat({path, "/", *entry}), depth + 1);
    }
  } catch (const Error& error) {
    if (error.code() == Error::Code::not_text) {
      const bool is_packed = has_extension(path, {".7z", ".rar", ".lz4", ".lz", ".lzma", ".br"});
      return skip({path,
                   is_packed ? "only gzip, zstd, xz, bzip2, tar and zip are read" : error.what(),
                   is_packed || is_named_like_a_log(path)});
    }
    if (error.code() != Error::Code::invalid) throw;
    skip({path, error.what(), error.what() != std::string_view(LineReader::empty_log)});
  }

  void read_log(Archive& archive, const std::string& path, int depth) {
    LogReport report = parse(archive, path);
    // An inner archive is as likely to hold a project's sources as its logs.
    if (depth > 1 && !is_named_like_a_log(path) && !shows_a_result(report)) {
      return skip({path, "neither its name nor its text is a log's"});
    }
    results_ += report.failures.size() + report.results.size();
    if (results_ > limits_.archive_results) {
      throw Error(Error::Code::too_large, concat({"the archive holds more than ",
                                                  counted(limits_.archive_results, "result"),
                                                  ", the limit that --max-archive-results sets"}));
    }
    take(path, std::move(report));
  }

  LogReport parse(Archive& archive, const std::string& path) const {
    ParseOptions options = visitor_.options_for(path);
    options.max_failures = limits_.failures;
    options.max_xml_depth = limits_.xml_depth;
    LogParser parser(std::move(options));
    for (std::string_view bytes; !(bytes = archive.read()).empty();) parser.feed(bytes);
    return parser.finish();
  }

  void take(const std::string& path, LogReport report) {
    has_found_log_ = true;
    visitor_.take(path, std::move(report));
  }

  void skip(SkippedFile skipped) {
    visitor_.take(skipped.file, std::nullopt);
    if (skipped.may_be_log) {
      LogParser parser(visitor_.options_for(skipped.file));
      parser.feed(lost_log_text);
      visitor_.take(skipped.file, parser.finish());
    }
    skipped_.push_back(std::move(skipped));
  }

  const LogVisitor& visitor_;
  const ReadingLimits& limits_;
  std::vector<SkippedFile> skipped_;
  std::uint64_t results_ = 0;
  bool has_found_log_ = false;
};

}  // namespace

std::vector<SkippedFile> read_logs(int descriptor, const LogVisitor& visitor,
                                   const ReadingLimits& limits) {
  Archive archive(descriptor, limits);
  return LogWalk(visitor, limits).read(archive);
}

void JobLogs::add(std::string_view path) {
  static const Pattern whole_job(R"(^(.*/)?-?\d+_([^/]+)\.txt$)");
  if (const auto found = whole_job.find(path)) folders_.insert(concat({(*found)[1], (*found)[2]}));
}

bool JobLogs::is_repeated_by_one(std::string_view path) const {
  static const Pattern step(R"(^(.*)/(?:-?\d+_[^/]*|system)\.txt$)");
  const auto found = step.find(path);
  return found && folders_.contains((*found)[1]);
}

}  // namespace faultline
