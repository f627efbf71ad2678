#pragma once

#include <string>
#include <string_view>

#include "model/text.h"
#include "parsers/input/envelopes.h"
#include "parsers/input/line.h"
#include "parsers/input/terminal.h"

namespace faultline {

/// Numbers the lines of one log and takes off everything that their programs did not print.
class Peeler {
 public:
  /// `raw` is the next line, less its LF.
  Line peel(std::string_view raw) {
    while (consume_suffix(raw, "\r")) {
    }
    Line line{.text = raw, .raw = raw, .number = ++count_};
    was_rendered_ = needs_rendering(raw);
    if (was_rendered_) {
      render(raw, rendered_);
      line.text = rendered_;
    }
    envelopes_.peel(line);
    return line;
  }

  /// The last line without its colour and redraws, if it had any; else null.
  const std::string* rendered() const { return was_rendered_ ? &rendered_ : nullptr; }
  LineNumber count() const { return count_; }

 private:
  Envelopes envelopes_;
  std::string rendered_;
  bool was_rendered_ = false;
  LineNumber count_ = 0;
};

}  // namespace faultline
