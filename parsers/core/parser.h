// What a format implements. CONTRIBUTING.md walks through adding one.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "parsers/core/sink.h"
#include "parsers/input/line.h"

namespace faultline {

/// What a parser asks for after reading a line.
enum class Next : std::uint8_t {
  /// Only lines that hold one of its triggers.
  await_trigger,
  /// The next line, whatever it holds.
  read_on,
  /// The next line, and to keep this one to itself: a CI system or a driver from everything inside
  /// it, a detail from the rules, and a runner from other runners, so that what a test prints is
  /// not a result.
  capture,
  /// The same, and to keep the next line from the layers outside it too: the log is one document.
  capture_all,
};

/// A state machine for one format, which pushes what it finds into a sink.
class Parser {
 public:
  explicit Parser(Sink sink) : sink_(sink) {}
  virtual ~Parser() = default;
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;

  virtual Next read(const Line& line) = 0;

  /// The output has ended, perhaps too soon. The parser is destroyed next.
  virtual void finish() {}

 protected:
  const Sink& sink() const { return sink_; }

 private:
  Sink sink_;
};

/// Outermost first, which is the order in which parsers see a line.
enum class Layer : std::uint8_t {
  /// Has jobs and steps.
  ci_system,
  /// Runs other programs, or reports on them: EasyBuild, tox, CTest, JUnit XML.
  driver,
  /// A report of several lines that any program may print: a traceback, a sanitizer's.
  detail,
  /// Runs tests.
  runner,
};

struct Format {
  std::string_view name;
  Layer layer;
  /// Literals that wake its parser. Rare ones keep the other lines fast.
  std::vector<std::string_view> triggers;
  std::unique_ptr<Parser> (*make)(Sink);
};

template <typename ConcreteParser>
std::unique_ptr<Parser> make_parser(Sink sink) {
  return std::make_unique<ConcreteParser>(sink);
}

/// Every format, ordered by layer.
std::span<const Format> all_formats();

}  // namespace faultline
