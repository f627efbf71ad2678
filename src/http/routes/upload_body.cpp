#include "http/routes/upload_body.h"

#include <optional>

#include "base/json.h"
#include "base/pattern.h"
#include "base/text.h"
#include "faultline/error.h"
#include "faultline/log_parser.h"
#include "http/server/multipart.h"
#include "parsers/input/archive.h"

namespace faultline::http {
namespace {

constexpr std::uint64_t body_piece_bytes = std::uint64_t{256} * 1024;
constexpr std::string_view url_encoded_type = "application/x-www-form-urlencoded";

[[noreturn]] void refuse_body(std::string_view why) {
  throw Error(Error::Code::invalid,
              concat({why, "; send the log itself, as curl --data-binary @FILE does"}));
}

std::string media_type_of(const Request& request) {
  return to_lower(trim(before(request.header("content-type").value_or(""), ";")));
}

std::string first_piece_of(const File& body) {
  return body.read_at(0, std::min(body.size(), body_piece_bytes));
}

std::string_view without_mark_and_space(std::string_view text) {
  consume(text, "\xEF\xBB\xBF");
  return trim_space(text);
}

class BodyReader {
 public:
  explicit BodyReader(const Call& call) : call_(call), body_(call.body()) {}

  UploadBody read() && {
    // A command that stores locally may pass a pipe, which has no size and can be read only once.
    if (body_.size() == 0) return std::move(*this).as_one_log();
    const std::string type = media_type_of(call_.request);
    const bool is_encoded = !is_any_of(to_lower(call_.request.content_encoding), {"", "identity"});
    if (is_encoded && (type == "application/json" || type.starts_with("multipart/"))) decompress();

    const std::string head = first_piece_of(body_);
    const bool is_one_line = type == url_encoded_type && !contains(head, "\n");
    if (read_multipart() || read_json(head) || (is_one_line && read_url_encoded(head))) {
      if (result_.logs.empty()) refuse_body("the body has no 'log' and no file");
      return std::move(result_);
    }
    if (is_one_line && has_lost_line_ends(head)) {
      refuse_body("the body has no line end, which is what curl -d makes of a file");
    }
    return std::move(*this).as_one_log();
  }

 private:
  UploadBody as_one_log() && {
    result_.logs.push_back({std::move(body_), ""});
    return std::move(result_);
  }

  File new_file() const { return File::temporary(call_.service.temporary_directory()); }

  /// Replaces the body with what it unpacks to, unless that is an archive or too long for a
  /// document.
  void decompress() {
    File unpacked = new_file();
    std::uint64_t size = 0;
    Archive archive(body_.descriptor());
    const bool is_one_file = archive.next_entry() == "";
    for (std::string_view bytes;
         is_one_file && size <= Route::max_document_bytes && !(bytes = archive.read()).empty();
         size += bytes.size()) {
      unpacked.write_at(size, bytes);
    }
    body_.rewind();
    if (is_one_file && size <= Route::max_document_bytes) body_ = std::move(unpacked);
  }

  void add_member(std::string_view name, std::string_view value) {
    if (name != "log") {
      result_.fields.emplace_back(name == "labels" ? "label" : name, value);
      return;
    }
    add_log("").write_at(0, value);
  }

  const File& add_log(std::string_view name) {
    constexpr std::size_t max_logs = 32;
    if (result_.logs.size() == max_logs) {
      throw Error(Error::Code::too_large, concat({"a form may hold ", counted(max_logs, "file"),
                                                  "; send more as one archive"}));
    }
    result_.logs.push_back({new_file(), std::string(name)});
    return result_.logs.back().file;
  }

  bool read_multipart() {
    constexpr std::uint64_t longest_field = 4096;  // RunFields refuses one that is cut to this
    const auto parts = split_multipart(body_, call_.request.header("content-type").value_or(""));
    if (!parts) return false;
    for (const FormPart& part : *parts) {
      if (part.file_name == "" && part.size == 0) continue;
      if (!part.file_name && part.name != "log") {
        add_member(part.name, body_.read_at(part.offset, std::min(part.size, longest_field)));
        continue;
      }
      const File& log = add_log(part.file_name.value_or(""));
      for (std::uint64_t at = 0; at < part.size; at += body_piece_bytes) {
        log.write_at(at,
                     body_.read_at(part.offset + at, std::min(body_piece_bytes, part.size - at)));
      }
    }
    return true;
  }

  /// Other JSON, such as Docker's log or a line of a structured log, is read as a log.
  bool read_json(std::string_view head) {
    const std::string_view start = without_mark_and_space(head);
    if (!start.starts_with('{') || contains(before(start, "\n"), R"("stream":)")) return false;
    simdjson::dom::parser parser;
    const bool is_json_lines =
        parser.parse(std::string(before(start, "\n"))).error() == simdjson::SUCCESS;
    // With more text after a whole first line, the body is no single document, and need not be
    // read.
    if (is_json_lines && contains(start, "\n")) return false;
    simdjson::dom::object members;
    const std::string text = body_.size() <= Route::max_document_bytes ? body_.read_all() : "";
    if (parser.parse(std::string(without_mark_and_space(text))).get(members) != simdjson::SUCCESS) {
      static const Pattern starts_with_log(R"(^\{\s*"log"\s*:)");
      if (is_json_lines || !starts_with_log.matches(start)) return false;
      refuse_body(text.empty() ? Route::document_too_large : "the body is not valid JSON");
    }
    if (!members["log"].is_string()) return holds_misnamed_log(members);
    for (const auto [name, value] : members) {
      const std::vector<Json> values = value.is_array() ? items_at(value, "") : std::vector{value};
      for (const Json item : values) {
        if (item.is_null()) continue;
        std::string_view string;
        const bool is_string = item.get(string) == simdjson::SUCCESS;
        add_member(name, is_string ? string : simdjson::minify(item));
      }
    }
    return true;
  }

  bool holds_misnamed_log(simdjson::dom::object members) const {
    if (media_type_of(call_.request) != "application/json") return false;
    bool has_lines = members["log"].error() == simdjson::SUCCESS;
    for (const auto member : members) {
      has_lines = has_lines || contains(text_at(member.value, ""), "\n");
    }
    return has_lines;
  }

  bool read_url_encoded(std::string_view head) {
    static const Pattern form(R"(^(?:\w+=[^&]*&)*log=)");
    if (!form.matches(head)) return false;
    if (body_.size() > Route::max_document_bytes) refuse_body(Route::document_too_large);
    const Query members("?" + body_.read_all());
    for (const auto& [name, value] : members.parameters()) add_member(name, value);
    return true;
  }

  /// For a body with no LF. `--data-binary` sends the same content type as `-d`, so what may be a
  /// whole log of one line is let through. A pass is not, since it hides the lines joined to it.
  bool has_lost_line_ends(std::string_view head) const {
    constexpr std::size_t short_line = 64;
    constexpr std::size_t long_line = 1000;
    const auto is_binary = [](char c) { return static_cast<unsigned char>(c) < '\a'; };
    if (head.size() < short_line || std::ranges::any_of(head, is_binary) || contains(head, "\r") ||
        without_mark_and_space(head).starts_with('<')) {
      return false;
    }
    if (head.size() > long_line) return true;
    LogParser parser({.rules = call_.service.rules()});
    parser.feed(head);
    return parser.finish().outcome != Outcome::failed;
  }

  const Call& call_;
  File body_;
  UploadBody result_;
};

}  // namespace

bool may_have_fields_in_body(const Request& request) {
  const std::string type = media_type_of(request);
  return type.starts_with("multipart/") || type == "application/json";
}

UploadBody read_upload_body(const Call& call) {
  if (call.request.body < 0) refuse_body("the body is empty");
  return BodyReader(call).read();
}

}  // namespace faultline::http
