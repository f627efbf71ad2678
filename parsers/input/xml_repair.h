#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace faultline {

/// If `text` starts with a numeric reference or one of XML's five entities, removes it and returns
/// its code point, which XML may forbid.
std::optional<std::uint32_t> consume_xml_reference(std::string_view& text);

/// Removes the rest of a colour code, such as `[1;31m`, from the text after an escape character.
/// Returns whether there was one.
bool consume_colour_code(std::string_view& text);

/// Mends what test runners copy from a test's output into XML although XML forbids it: control
/// characters, references to them, and a bare `&`, `<` or `]]>`. Colour codes are dropped.
class XmlRepair {
 public:
  /// Replaces `mended` with the next line of the document, and a line end.
  void mend(std::string_view line, std::string& mended);

 private:
  void mend_markup(std::string_view& rest, std::string& mended);

  /// What ends the CDATA section or comment that is open. Empty outside them.
  std::string_view section_end_;
  /// Whether a <system-out> or <system-err> is open. Neither holds elements.
  bool is_in_output_ = false;
};

}  // namespace faultline
