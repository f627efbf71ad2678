#pragma once

#include <memory>
#include <string>
#include <string_view>

struct UConverter;

namespace faultline {

/// Turns a stream of bytes into UTF-8, through ICU.
class Decoder {
 public:
  /// The encoding that a byte order mark at the start of `head` names, if not UTF-8; else null.
  static const char* wide_encoding(std::string_view head);

  /// Decodes from `encoding`. A byte that is not valid in it is read as Latin-1.
  explicit Decoder(const char* encoding);

  /// Decodes the next bytes, which may end inside a character. The result lives until the next
  /// call.
  std::string_view decode(std::string_view bytes);

 private:
  struct Close {
    void operator()(UConverter* converter) const;
  };

  std::unique_ptr<UConverter, Close> source_;
  std::unique_ptr<UConverter, Close> utf8_;
  std::string text_;
};

}  // namespace faultline
