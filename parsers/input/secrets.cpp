#include "parsers/input/secrets.h"

#include <vector>

#include "base/pattern.h"
#include "base/text.h"

namespace faultline {

std::span<const SecretMasker::Trigger> SecretMasker::triggers() {
  static const std::vector<Trigger> triggers = [] {
    std::vector<Trigger> all{{"PRIVATE KEY", key}, {"://", url}};
    for (const auto text : split("authorization -token: api-key: secret_access_key", " ")) {
      all.push_back({text, header});
    }
    for (const auto text :
         split("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glcbt- AKIA ASIA AIza xoxb- xoxp- "
               "xoxa- xoxs- npm_ pypi-A hf_ sk_live_ rk_live_ sk-proj- sk-ant- dckr_pat .eyJ",
               " ")) {
      all.push_back({text, token});
    }
    return all;
  }();
  return triggers;
}

std::optional<std::string> SecretMasker::mask(std::string_view text, unsigned types) {
  // A token may follow a colour code directly, where there is no word boundary.
  static const Pattern known_token(
      R"((^|[^A-Za-z0-9]|\[[0-9;]*m)(?:gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,})"
      R"(|gl(?:pat|cbt)-[\w-]{20,}|A[KS]IA[A-Z0-9]{16}\b|AIza[\w-]{35}|xox[bpas]-[\w-]{20,})"
      R"(|npm_[A-Za-z0-9]{36}|pypi-A[\w-]{50,}|hf_[A-Za-z0-9]{30,}|[sr]k_live_\w{20,})"
      R"(|sk-(?:proj|ant)-[\w-]{30,}|dckr_pat_[\w-]{20,}|eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*))");
  static const Pattern url_password(R"((://[^\s/:@'"<>]*:)[^\s/'"<>]+@)");
  static const Pattern named_header(
      R"((?i)((?:authorization["']?\s*[:=]\s*["']?(?:bearer|basic|token|negotiate) +)"
      R"(|(?:private-token|job-token|auth-token|api-key): +|secret_access_key["']?\s*[:=]\s*["']?))"
      R"()[\w.~+/=-]{6,})");
  static const Pattern bare_header(R"((?i)(authorization: +)[\w.~+/=-]{20,})");

  if (!contains(text, "@")) types &= ~unsigned{url};
  if (types == 0 && !inside_key_) return std::nullopt;

  std::string line(text);
  bool changed = (inside_key_ || (types & key) != 0) && mask_key(line);
  if ((types & token) != 0) changed |= known_token.replace(line, R"(\1***)");
  if ((types & url) != 0) changed |= url_password.replace(line, R"(\1***@)");
  if ((types & header) != 0) {
    changed |= named_header.replace(line, R"(\1***)");
    changed |= bare_header.replace(line, R"(\1***)");
  }
  if (!changed) return std::nullopt;
  return line;
}

bool SecretMasker::mask_key(std::string& line) {
  static const Pattern on_one_line(R"((-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----)[^-<]{16,})");
  // In a record of Docker's JSON log, a line ends at `\n","stream"`.
  static const Pattern begin(R"(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:\x1b\[\d*m|\s)*)"
                             R"((?:$|(?:\\r)?\\n","stream"))");
  static const Pattern body(R"((^|[\s>]|\[[0-9;]*m|"log":")[A-Za-z0-9+/=]{4,})"
                            R"(((?:\x1b\[\d*m|\s)*|(?:\\r)?\\n","stream".*)$)");
  static const Pattern preamble(R"((Proc-Type|DEK-Info|Version|Comment): |^\S*\s*$)");

  if (!inside_key_) {
    inside_key_ = begin.matches(line);
    return !inside_key_ && on_one_line.replace(line, R"(\1***)");
  }
  const bool ends = contains(line, "-----END ");
  const bool changed = !ends && body.replace(line, R"(\1***\2)");
  inside_key_ = !ends && (changed || preamble.matches(line));
  return changed;
}

}  // namespace faultline
