#include "parsers/input/secrets.h"

#include <array>

#include "model/pattern.h"
#include "model/text.h"

namespace faultline {

std::span<const std::string_view> SecretMasker::cues() {
  static constexpr auto cues = std::to_array<std::string_view>(
      {"ghp_",        "gho_",     "ghu_",          "ghs_",    "ghr_",     "github_pat_",
       "glpat-",      "glcbt-",   "AKIA",          "ASIA",    "AIza",     "xoxb-",
       "xoxp-",       "xoxa-",    "xoxs-",         "npm_",    "pypi-A",   "hf_",
       "sk_live_",    "rk_live_", "sk-proj-",      "sk-ant-", "dckr_pat", ".eyJ",
       "PRIVATE KEY", "://",      "authorization", "-token:", "api-key:", "secret_access_key"});
  return cues;
}

std::optional<std::string> SecretMasker::mask(std::string_view text) {
  // A token may follow a colour code directly, where there is no word boundary.
  static const Pattern token(
      R"((^|[^A-Za-z0-9]|\[[0-9;]*m)(?:gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,})"
      R"(|gl(?:pat|cbt)-[\w-]{20,}|A[KS]IA[A-Z0-9]{16}\b|AIza[\w-]{35}|xox[bpas]-[\w-]{20,})"
      R"(|npm_[A-Za-z0-9]{36}|pypi-A[\w-]{50,}|hf_[A-Za-z0-9]{30,}|[sr]k_live_\w{20,})"
      R"(|sk-(?:proj|ant)-[\w-]{30,}|dckr_pat_[\w-]{20,}|eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*))");
  static const Pattern url_password(R"((://[^\s/:@'"<>]*:)[^\s/'"<>]+@)");
  static const Pattern header(
      R"((?i)((?:authorization["']?\s*[:=]\s*["']?(?:bearer|basic|token|negotiate) +)"
      R"(|(?:private-token|job-token|auth-token|api-key): +|secret_access_key["']?\s*[:=]\s*["']?))"
      R"()[\w.~+/=-]{6,})");
  static const Pattern bare_header(R"((?i)(authorization: +)[\w.~+/=-]{20,})");

  std::string line(text);
  bool changed = mask_key(line);
  changed |= token.replace(line, R"(\1***)");
  changed |= url_password.replace(line, R"(\1***@)");
  changed |= header.replace(line, R"(\1***)");
  changed |= bare_header.replace(line, R"(\1***)");
  if (!changed) return std::nullopt;
  return line;
}

bool SecretMasker::mask_key(std::string& line) {
  static const Pattern on_one_line(R"((-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----)[^-<]{16,})");
  static const Pattern begin(R"(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:\x1b\[\d*m|\s)*$)");
  static const Pattern body(R"((^|[\s>]|\[[0-9;]*m)[A-Za-z0-9+/=]{4,}((?:\x1b\[\d*m|\s)*)$)");
  static const Pattern preamble(R"((Proc-Type|DEK-Info|Version|Comment): |^\S*\s*$)");

  if (!inside_key_) {
    inside_key_ = begin.matches(line);
    return on_one_line.replace(line, R"(\1***)");
  }
  const bool ends = contains(line, "-----END ");
  const bool changed = !ends && body.replace(line, R"(\1***\2)");
  inside_key_ = !ends && (changed || preamble.matches(line));
  return changed;
}

}  // namespace faultline
