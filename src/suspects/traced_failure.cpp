#include "suspects/traced_failure.h"

#include <algorithm>
#include <functional>
#include <set>

#include "base/pattern.h"
#include "base/text.h"

namespace faultline {
namespace {

bool is_path_char(char c) {
  return is_word_char(c) || (c & 0x80) != 0 || contains("/\\.-+@", {&c, 1});
}

/// Calls `visit(word, rest)` for each word of `text` that may be a path, with the text after it.
template <typename Visit>
void for_each_path(std::string_view text, Visit visit) {
  while (!text.empty()) {
    consume_while(text, std::not_fn(is_path_char));
    const std::string_view word = consume_while(text, is_path_char);
    if (contains(file_name_of(word), ".")) visit(word, text);
  }
}

/// The paths in `text` that a line number follows, as it does in a frame.
std::set<std::string_view> frame_paths_in(std::string_view text) {
  static const Pattern line_number(R"(^(?::|:line |\(|", line )\d)");
  std::set<std::string_view> paths;
  for_each_path(text, [&](std::string_view path, std::string_view rest) {
    if (line_number.matches(rest)) paths.insert(path);
  });
  return paths;
}

/// "total" for "shop::Cart::total(int)", "Cart.total" or "block in total".
std::string_view bare_function_name(std::string_view function) {
  function = trim(before(function, "("));
  return function.substr(function.find_last_of(".:#/ ") + 1);
}

template <typename Paths>
void add_new_paths(TracedFailure::Paths& paths, const Paths& more) {
  constexpr std::size_t max_paths = 10;
  for (const std::string_view path : more) {
    if (paths.size() < max_paths && std::ranges::count(paths, path) == 0) paths.emplace_back(path);
  }
}

}  // namespace

RepositoryFiles files_changed_by(std::span<const CommitDiff> diffs) {
  std::vector<std::string> paths;
  for (const CommitDiff& diff : diffs) {
    std::ranges::transform(diff.files, std::back_inserter(paths), &FileDiff::path);
  }
  return RepositoryFiles(std::move(paths));
}

std::string quoted_source(std::string_view log) {
  static const Pattern start(R"(^(?:_+ [^_ ].* _+|Traceback \(most recent call last\):)$)");
  std::string source;
  bool has_started = false;
  for (const std::string_view line : split(log, "\n")) {
    if (start.matches(line)) {
      source.clear();
      has_started = true;
    } else if (has_started && starts_with_any(line, {"    ", ">   "})) {
      extend(source, "\n", line);
    }
  }
  return source;
}

TracedFailure::TracedFailure(Failure traced, std::string_view nearby_log,
                             const RepositoryFiles& changed)
    : failure(std::move(traced)) {
  const Message& message = failure.message;
  const std::string_view reported = path_in_location(message.location);
  add_new_paths(reported_in, changed.find(reported));
  line = to_number<std::uint32_t>(after(message.location.substr(reported.size()), ":")).value_or(0);

  std::set<std::string_view> printed = frame_paths_in(nearby_log);
  printed.insert(reported);
  bool has_reported_frame = false;
  for (std::string_view text : split(message.frames, "\n")) {
    const std::string_view name = consume_until(text, " ");
    has_reported_frame = has_reported_frame || name == file_name_of(reported);
    Frame& frame = frames.emplace_back(Frame{std::string(bare_function_name(text))});
    bool is_printed = false;
    for (const std::string_view path : printed) {
      if (file_name_of(path) != name) continue;
      is_printed = true;
      add_new_paths(frame.files, changed.find(path));
    }
    if (!is_printed) add_new_paths(frame.files, changed.find(name));
  }
  if (!has_reported_frame) frames.insert(frames.begin(), Frame{"", reported_in});

  for_each_path(message.text, [&](std::string_view path, std::string_view /*rest*/) {
    consume_suffix(path, ".");  // the end of a sentence
    add_new_paths(named_files, changed.find(path));
  });
}

TracedFailure::Paths TracedFailure::files_on_stack() const {
  Paths paths;
  for (const Frame& frame : frames) add_new_paths(paths, frame.files);
  return paths;
}

}  // namespace faultline
