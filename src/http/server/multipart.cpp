#include "http/server/multipart.h"

#include "base/pattern.h"
#include "base/text.h"
#include "faultline/error.h"

namespace faultline::http {
namespace {

constexpr std::size_t max_form_parts = 200;
constexpr std::uint64_t max_part_header_bytes = 8192;

[[noreturn]] void refuse_form(std::string_view why) {
  throw Error(Error::Code::invalid, concat({"the multipart form ", why}));
}

/// The value of a parameter in a header such as `form-data; name="log"`.
std::optional<std::string> header_parameter(std::string_view header, std::string_view name) {
  static const Pattern parameter(R"re(;\s*([\w*-]+)=(?:"((?:[^"\\]|\\.)*)"|([^\s;]*)))re");
  while (const auto found = parameter.find(header)) {
    if (to_lower((*found)[1]) == name) return concat({(*found)[2], (*found)[3]});
    header = {(*found)[0].end(), header.end()};
  }
  return std::nullopt;
}

std::string read_up_to(const File& file, std::uint64_t offset, std::uint64_t size) {
  return file.read_at(offset, std::min(size, file.size() - offset));
}

/// The offset of the first `text` at or after `offset`.
std::optional<std::uint64_t> find_in_file(const File& file, std::string_view text,
                                          std::uint64_t offset) {
  constexpr std::uint64_t step = std::uint64_t{256} * 1024;
  for (const std::uint64_t end = file.size(); offset < end; offset += step) {
    const std::size_t at = read_up_to(file, offset, step + text.size()).find(text);
    if (at != npos) return offset + at;
  }
  return std::nullopt;
}

FormPart part_described_by(std::string_view headers) {
  for (const std::string_view header : split(headers, "\r\n")) {
    if (to_lower(before(header, ":")) != "content-disposition") continue;
    return {header_parameter(header, "name").value_or(""), header_parameter(header, "filename")};
  }
  refuse_form("has a part with no Content-Disposition");
}

}  // namespace

std::optional<std::vector<FormPart>> split_multipart(const File& body,
                                                     std::string_view content_type) {
  if (!to_lower(content_type).starts_with("multipart/")) return std::nullopt;
  const std::string head = read_up_to(body, 0, max_part_header_bytes);
  // A client that sets the content type by hand leaves the boundary out of it.
  const std::string boundary = header_parameter(content_type, "boundary").value_or("");
  if (boundary.empty() && contains(to_lower(head), "\r\ncontent-disposition: form-data")) {
    refuse_form("has no boundary in its Content-Type; let the client set that header");
  }
  const std::string delimiter = "\r\n--" + boundary;
  const std::size_t first = ("\r\n" + head).find(delimiter);
  if (boundary.empty() || first == npos) return std::nullopt;

  std::vector<FormPart> parts;
  for (std::uint64_t offset = first + delimiter.size() - 2;;) {
    const std::string headers = read_up_to(body, offset, max_part_header_bytes);
    if (headers.starts_with("--")) return parts;
    if (parts.size() == max_form_parts) {
      refuse_form(concat({"has more than ", counted(max_form_parts, "part")}));
    }
    const std::size_t headers_end = headers.find("\r\n\r\n");
    if (headers_end == npos) refuse_form("is cut short");
    FormPart& part = parts.emplace_back(part_described_by(headers.substr(0, headers_end)));
    part.offset = offset + headers_end + 4;
    const std::optional<std::uint64_t> end = find_in_file(body, delimiter, part.offset);
    if (!end) refuse_form("is cut short");
    part.size = *end - part.offset;
    offset = *end + delimiter.size();
  }
}

}  // namespace faultline::http
