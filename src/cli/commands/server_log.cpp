#include "cli/commands/server_log.h"

#include <spdlog/formatter.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>
#include <boost/json/object.hpp>
#include <boost/json/serialize.hpp>

#include "base/escaping.h"
#include "base/text.h"
#include "base/time.h"
#include "faultline/error.h"

namespace faultline::cli {
namespace {

/// Writes each entry as a JSON object on one line.
class JsonLines final : public spdlog::formatter {
 public:
  void format(const spdlog::details::log_msg& entry, spdlog::memory_buf_t& out) override {
    const auto view = [](spdlog::string_view_t text) {
      return std::string_view(text.data(), text.size());
    };
    const boost::json::object line{
        {"time", format_time(std::chrono::floor<std::chrono::seconds>(entry.time))},
        {"level", view(spdlog::level::to_string_view(entry.level))},
        {"message", view(entry.payload)}};
    out.append(escape_json_for_display(boost::json::serialize(line)) + '\n');
  }

  std::unique_ptr<spdlog::formatter> clone() const override {
    return std::make_unique<JsonLines>();
  }
};

/// Writes an entry's message, which may quote a log, a project's name or an answer from GitHub.
class EscapedMessage final : public spdlog::custom_flag_formatter {
 public:
  void format(const spdlog::details::log_msg& entry, const std::tm& /*time*/,
              spdlog::memory_buf_t& out) override {
    out.append(escape_for_display({entry.payload.data(), entry.payload.size()}));
  }

  std::unique_ptr<spdlog::custom_flag_formatter> clone() const override {
    return std::make_unique<EscapedMessage>();
  }
};

std::unique_ptr<spdlog::formatter> text_lines() {
  auto formatter = std::make_unique<spdlog::pattern_formatter>();
  formatter->add_flag<EscapedMessage>('v').set_pattern("%Y-%m-%d %H:%M:%S %^%l%$ %v");
  return formatter;
}

}  // namespace

void disable_server_log() { spdlog::set_level(spdlog::level::off); }

void start_server_log(std::string_view format) {
  if (!is_any_of(format, {"text", "json"})) {
    throw Error(Error::Code::invalid,
                concat({"--log-format must be text or json, not '", format, "'"}));
  }
  spdlog::set_default_logger(spdlog::stderr_color_mt("faultline"));
  spdlog::set_level(spdlog::level::info);
  spdlog::set_formatter(format == "json" ? std::make_unique<JsonLines>() : text_lines());
}

}  // namespace faultline::cli
