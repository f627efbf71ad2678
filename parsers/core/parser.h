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
  /// The parser needs no more lines until one holds a trigger of its format.
  await_trigger,
  /// The parser needs the next line, whatever it holds.
  read_on,
  /// As `read_on`, and the parser keeps this line to itself: a CI system or a driver keeps it from
  /// every layer inside it, a detail from the rules, and a runner from other runners, so that what
  /// a test prints is not taken for a result.
  capture,
  /// As `capture`, and no other parser sees the next line either: the whole log is one document.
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

  /// Called when the output has ended, perhaps too soon. The parser is destroyed next.
  virtual void finish() {}

 protected:
  const Sink& sink() const { return sink_; }

 private:
  Sink sink_;
};

/// The role of a format. Parsers see a line in this order, outermost first.
enum class Layer : std::uint8_t {
  /// A CI system, which has jobs and steps.
  ci_system,
  /// A program that runs other programs, or reports on them: EasyBuild, tox, CTest, JUnit XML.
  driver,
  /// A report of several lines that any program may print: a traceback, a sanitizer's.
  detail,
  /// A test runner, such as pytest or GoogleTest.
  runner,
};

/// A kind of log output that faultline can parse.
struct Format {
  std::string_view name;
  Layer layer;
  /// The literals that start its parser. The parser sees no line without one, unless it asked for
  /// that line, so rare literals keep parsing fast.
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
