#include "parsers/input/decoder.h"

#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>

#include <array>

#include "base/text.h"
#include "faultline/error.h"

namespace faultline {
namespace {

void read_as_latin1(const void* /*context*/, UConverterToUnicodeArgs* args, const char* bytes,
                    int32_t size, UConverterCallbackReason reason, UErrorCode* status) {
  if (reason > UCNV_IRREGULAR) return;
  *status = U_ZERO_ERROR;
  for (const char byte : std::string_view(bytes, size)) {
    const UChar character = static_cast<unsigned char>(byte);
    ucnv_cbToUWriteUChars(args, &character, 1, 0, status);
  }
}

void check_icu(UErrorCode status) {
  if (U_FAILURE(status) != 0) {
    throw Error(Error::Code::internal, concat({"cannot decode text: ", u_errorName(status)}));
  }
}

}  // namespace

void Decoder::Close::operator()(UConverter* converter) const { ucnv_close(converter); }

const char* Decoder::wide_encoding(std::string_view head) {
  UErrorCode status = U_ZERO_ERROR;
  const char* name = ucnv_detectUnicodeSignature(
      std::to_address(head.begin()), static_cast<int32_t>(head.size()), nullptr, &status);
  return name != nullptr && starts_with_any(name, {"UTF-16", "UTF-32"}) ? name : nullptr;
}

Decoder::Decoder(const char* encoding) {
  UErrorCode status = U_ZERO_ERROR;
  source_.reset(ucnv_open(encoding, &status));
  utf8_.reset(ucnv_open("UTF-8", &status));
  ucnv_setToUCallBack(source_.get(), read_as_latin1, nullptr, nullptr, nullptr, &status);
  check_icu(status);
}

std::string_view Decoder::decode(std::string_view bytes) {
  if (bytes.empty()) return {};
  constexpr std::size_t held_back = 8;  // of a character that the last call began
  text_.resize(2 * (bytes.size() + held_back));
  char* out = text_.data();
  const char* in = bytes.data();
  std::array<UChar, 1024> pivot{};
  UChar* pivot_read = pivot.data();
  UChar* pivot_write = pivot.data();
  UErrorCode status = U_ZERO_ERROR;
  ucnv_convertEx(utf8_.get(), source_.get(), &out, out + text_.size(), &in, in + bytes.size(),
                 pivot.data(), &pivot_read, &pivot_write, std::to_address(pivot.end()),
                 /*reset=*/0, /*flush=*/0, &status);
  check_icu(status);
  return {text_.data(), out};
}

}  // namespace faultline
