#include "parsers/input/secrets.h"

#include <algorithm>

#include "base/crypto.h"
#include "base/text.h"
#include "parsers/input/named_secrets.h"
#include "parsers/input/prefilter.h"
#include "parsers/input/unescaped_line.h"

namespace faultline {
namespace {

constexpr std::string_view secret_mask = "***";
constexpr unsigned every_secret_type = ~unsigned{SecretMasker::announced};

struct FoundSecret {
  /// Views the unescaped line.
  std::string_view value;
  bool needs_tag = false;
};

/// Twenty-four bits of the value's hash. Signatures leave out generated values and numbers alike,
/// so a generated value gets digits: an error stays the same when its token is renewed.
std::string tag_of(std::string_view value) {
  constexpr std::size_t tag_bytes = 3;
  constexpr std::string_view letters = "ghjklmnpqrstvwxz";
  std::uint32_t number = 0;
  std::string word;
  for (const char c : sha256(value).substr(0, tag_bytes)) {
    const auto byte = static_cast<unsigned char>(c);
    number = number << 8U | byte;
    word += {letters[byte / letters.size()], letters[byte % letters.size()]};
  }
  return looks_generated(value) ? std::to_string(number) : word;
}

/// Calls `visit` with the groups of each match.
template <typename Visit>
void for_each_secret_match(const Pattern& pattern, std::string_view text, Visit visit) {
  while (const auto found = text.empty() ? std::nullopt : pattern.find(text)) {
    visit(*found);
    text.remove_prefix(std::max<std::size_t>((*found)[0].end() - text.begin(), 1));
  }
}

/// Finds the secrets in one of the lines that an unescaped line holds.
class SecretFinder {
 public:
  SecretFinder(const UnescapedLine& line, std::string_view text, std::vector<FoundSecret>& found)
      : line_(line), text_(text), found_(found) {}

  void find(unsigned types, std::span<const SecretRule> rules) {
    if ((types & SecretMasker::token) != 0) find_tokens();
    if ((types & SecretMasker::url) != 0) find_in_urls();
    if ((types & SecretMasker::header) != 0) find_in_headers();
    if ((types & SecretMasker::argument) != 0) find_in_arguments();
    const bool is_announced = (types & SecretMasker::announced) != 0;
    if ((types & SecretMasker::named) != 0 || is_announced) {
      for (const std::string_view value : find_named_secrets(line_, text_, is_announced)) {
        add_value(value);
      }
    }
    if ((types & SecretMasker::custom) != 0) {
      for (const SecretRule& rule : rules) find_custom(*rule.pattern);
    }
  }

 private:
  void find_tokens() {
    static const Pattern known_token(
        R"(gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}|gl(?:pat|cbt)-[\w-]{20,})"
        R"(|A[KS]IA[A-Z0-9]{16}\b|AIza[\w-]{35}|x(?:ox[bpase]|app)-[\w-]{20,}|flt_[0-9a-f]{32,})"
        R"(|npm_[A-Za-z0-9]{36}|pypi-A[\w-]{50,}|hf_[A-Za-z0-9]{30,}|[sr]k_live_\w{20,})"
        R"(|sk-(?:proj|ant)-[\w-]{30,}|dckr_pat_[\w-]{20,}|eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*)"
        R"(|(?:hooks\.slack\.com/[a-z]+|discord(?:app)?\.com/api/webhooks)/([\w/-]{20,}))"
        R"(|/services/(T[A-Z\d]{6,}/B[A-Z\d]{6,}/\w{20,}))");
    for_each_secret_match(known_token, text_, [&](const Pattern::Groups& groups) {
      if (!groups[1].empty()) return add_credential(groups[1]);
      if (!groups[2].empty()) return add_credential(groups[2]);
      if (!line_.continues_word(groups[0])) add_credential(groups[0]);
    });
  }

  void find_in_urls() {
    static const Pattern user_and_password(
        R"((?:https?)?://([^\s/:'"<>]*):([^\s/'"<>]*)@|https?://([^\s/:@'"<>]+)@)");
    static const Pattern with_slash(
        R"(://([\w.%+~-]*):([^\s/@'"<>]*)(/[^\s@'"<>]*)@([\w-]+(\.[A-Za-z])?))");
    // The path of a database's or a queue's URL has no `@`.
    static const Pattern service_scheme(
        R"((?:postgres|postgresql|mysql|mariadb|mongodb|rediss?|amqps?)(?:\+\w+)?$)");
    for_each_secret_match(user_and_password, text_, [&](const Pattern::Groups& groups) {
      // `docker://image:tag@sha256:…` has no password.
      if (std::string_view(groups[0].end(), text_.end()).starts_with("sha256:")) return;
      add_if_token(groups[1].empty() ? groups[3] : groups[1]);
      add_credential(groups[2]);
    });
    for_each_secret_match(with_slash, text_, [&](const Pattern::Groups& groups) {
      // `host:8080/a@b`, `C:/a@b` and `host.org:owner/repository@v1` have no password.
      const bool is_port = to_number<std::uint16_t>(groups[2]) || stands_for_secret(groups[2]);
      const bool is_drive = groups[1].size() == 1 && groups[2].empty();
      const bool is_path = is_drive || (contains(groups[1], ".") && groups[5].empty());
      const bool is_service =
          !contains_any(groups[3], {"?", ";"}) && service_scheme.matches(text_before(groups[0]));
      if (is_service || (!is_port && !is_path)) {
        add_credential({groups[2].begin(), groups[3].end()});
      }
    });
  }

  void find_in_headers() {
    static const Pattern header(
        R"((?i)(?:authorization["']?\s*[:=]\s*["']?(?:bearer|basic|token|negotiate) +)"
        R"(|(?:private-token|job-token|auth-token|api-key): +|secret_access_key["']?\s*[:=]\s*["']?))"
        R"(([\w.~+/=-]{6,})|authorization: +([\w.~+/=-]{20,}))");
    for_each_secret_match(header, text_, [&](const Pattern::Groups& groups) {
      add_credential(groups[1].empty() ? groups[2] : groups[1]);
    });
    static const Pattern cookies(R"((?i)\bcookie["']?: *["']?([^'"<]+))");
    static const Pattern cookie_value(R"(=([\w.~+/=-]+))");
    for_each_secret_match(cookies, text_, [&](const Pattern::Groups& line) {
      for_each_secret_match(cookie_value, line[1], [&](const Pattern::Groups& groups) {
        if (looks_random(groups[1])) add_credential(groups[1]);
      });
    });
    // A runner hides this command's value, but a copy of the step's output still has it.
    static const Pattern add_mask(R"(::add-mask::([^\s'"<]{6,}))");
    for_each_secret_match(add_mask, text_, [&](const Pattern::Groups& groups) {
      if (!stands_for_secret(groups[1])) add_credential(groups[1]);
    });
  }

  /// An argument follows a blank, or `', '` in a list that a program prints.
  void find_in_arguments() {
    static const Pattern curl_user(
        R"(\bcurl\b[^|]*?[\s'"](?:-[a-zA-Z]*?[uU]|--(?:proxy-)?user)(?:['"],)?[\s=]*)"
        R"re((?:'([^\s:']*):([^']*)'|"([^\s:"]*):([^"<]*)"|([^\s:'"<]*):([^\s'"<]*)))re");
    static const Pattern short_password(
        R"((?:\b(?:sshpass|(?:docker|podman) login(?: [^|;&]*?)?) -p *|\bmysql\w*(?: [^|;&]*?)? -p)"
        R"(| -pass(?:in|out|word)? pass:))"
        R"re((?:'([^']+)'|"([^"<]+)"|([^\s'"<]+)))re");
    for_each_secret_match(curl_user, text_, [&](const Pattern::Groups& groups) {
      for (const std::size_t user : {1, 3, 5}) {
        const std::string_view password = groups.at(user + 1);
        add_if_token(groups.at(user));
        if (!password.starts_with("//") && !stands_for_secret(password)) add_credential(password);
      }
    });
    for_each_secret_match(short_password, text_, [&](const Pattern::Groups& groups) {
      for (const std::string_view password : std::span(groups).subspan(1)) {
        if (!password.empty() && !stands_for_secret(password)) add_credential(password);
      }
    });
  }

  void find_custom(const Pattern& pattern) {
    for_each_secret_match(pattern, text_, [&](const Pattern::Groups& groups) {
      const std::string_view part = pattern.named(groups, "secret");
      add_value(part.empty() ? groups[0] : part);
    });
  }

  /// Some services take a token in the place of a user's name.
  void add_if_token(std::string_view user) {
    constexpr std::size_t longest_name = 19;
    const bool is_long = user.size() > longest_name && std::ranges::all_of(user, is_word_char);
    if (is_long || looks_generated(user) || looks_random(user)) add_credential(user);
  }

  /// Adds what is surely a credential. An error is the same whichever one it quotes, so it needs a
  /// tag only in a test's name.
  void add_credential(std::string_view value) {
    static const Pattern test_name(
        R"(\w\[[^\]]*$|\bTest\w*/\S*$|<testcase [^>]*$|[✓✔√✕✖×✗●›] |\bok \d+ |(?:^|\s)\d+\) )"
        R"(|\b(?:Failed|Passed) [\w.]+\([^)]*$)");
    if (is_unmasked(value)) found_.push_back({value, test_name.matches(text_before(value))});
  }

  /// Adds a value that may as well be a test's data. It needs a tag unless its line is a shell
  /// command or only a setting.
  void add_value(std::string_view value) {
    static const Pattern setting(
        R"(^(?:\S*\d:\d\d\S* )?\s*(?:(?:\++ [\w./]|\$ |export |declare -x |[A-Z][A-Z\d_]*=).*)"
        R"(|\{?(?:"[\w.-]+"|[\w.-]*(?i:pass\w*|secret|token|key))\s*[:=]\s*["']?)$)");
    if (is_unmasked(value)) found_.push_back({value, !setting.matches(text_before(value))});
  }

  static bool is_unmasked(std::string_view value) {
    return !value.empty() && !value.starts_with(secret_mask);
  }

  /// The length is limited so that a line with thousands of secrets takes linear time.
  std::string_view text_before(std::string_view value) const {
    constexpr std::size_t longest = 1000;
    const std::size_t end = value.begin() - text_.begin();
    return text_.substr(end - std::min(end, longest), std::min(end, longest));
  }

  const UnescapedLine& line_;
  std::string_view text_;
  std::vector<FoundSecret>& found_;
};

/// Orders the secrets and joins those that overlap. Of two that are equal, the one that was found
/// first decides whether there is a tag.
std::vector<FoundSecret> without_overlaps(std::vector<FoundSecret> found) {
  std::ranges::stable_sort(found, {}, [](const auto& secret) { return secret.value.begin(); });
  std::vector<FoundSecret> joined;
  for (const FoundSecret& secret : found) {
    if (joined.empty() || secret.value.begin() >= joined.back().value.end()) {
      joined.push_back(secret);
    } else if (FoundSecret& last = joined.back(); secret.value.end() > last.value.end()) {
      last = {{last.value.begin(), secret.value.end()}, last.needs_tag || secret.needs_tag};
    }
  }
  return joined;
}

enum class Tags : std::uint8_t { where_needed, always };

/// Masks all but private keys. Returns nullopt if the line has no such secret.
std::optional<std::string> mask_values(std::string_view raw, unsigned types,
                                       std::span<const SecretRule> rules, Tags tags) {
  const UnescapedLine line(raw);
  std::vector<FoundSecret> found;
  std::string_view rest = line.text();
  consume(rest, R"({"log":")");  // Docker's JSON log
  while (!rest.empty()) {
    std::string_view text = consume_until(rest, "\n");
    while (!text.empty()) SecretFinder(line, consume_until(text, "\r"), found).find(types, rules);
  }
  if (found.empty()) return std::nullopt;

  std::string masked;
  std::string_view uncopied = raw;
  for (const FoundSecret& secret : without_overlaps(std::move(found))) {
    const std::string_view spelling = line.spelling_of(secret.value);
    masked.append(uncopied.begin(), spelling.begin()).append(secret_mask);
    if (secret.needs_tag || tags == Tags::always) masked += tag_of(secret.value);
    uncopied = {spelling.end(), raw.end()};
  }
  masked += uncopied;
  return masked;
}

bool has_usable_literals(const SecretRule& rule) {
  return !rule.literals.empty() && std::ranges::all_of(rule.literals, [](const std::string& text) {
    return text.size() >= Prefilter::min_literal_bytes;
  });
}

}  // namespace

std::vector<SecretMasker::Trigger> SecretMasker::triggers(std::span<const SecretRule> rules) {
  std::vector<Trigger> all{{"PRIVATE KEY", key}, {"://", url}, {R"(:\/\/)", url}};
  const auto add = [&](const auto& texts, Type type) {
    for (const std::string_view text : texts) all.push_back({text, type});
  };
  add(split("authorization -token: api-key: secret_access_key cookie ::add-mask::", " "), header);
  add(split("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glcbt- AKIA ASIA AIza xoxb- xoxp- xoxa- "
            "xoxs- xoxe- xapp- flt_ npm_ pypi-A hf_ sk_live_ rk_live_ sk-proj- sk-ant- dckr_pat "
            ".eyJ hooks.slack.com discord.com discordapp.com /services/T",
            " "),
      token);
  add(split("curl,sshpass,docker login,podman login,mysql, pass:", ","), argument);
  add(secret_name_triggers(), named);
  for (const SecretRule& rule : rules) {
    if (has_usable_literals(rule)) add(rule.literals, custom);
  }
  return all;
}

SecretMasker::SecretMasker(std::span<const SecretRule> rules) : rules_(rules) {
  if (!std::ranges::all_of(rules, has_usable_literals)) untriggered_ = custom;
}

std::optional<std::string> SecretMasker::mask(std::string_view text, unsigned types) {
  types |= untriggered_ | (awaits_value_ ? unsigned{announced} : 0U);
  awaits_value_ = (types & named) != 0 && announces_secret(text);
  // Most lines with these two triggers are ruled out at once.
  if ((types & url) != 0 && !contains(text, "@")) types &= ~unsigned{url};
  if ((types & argument) != 0 && !contains_any(text, {" -", "'-", "\"-", ";-"})) {
    types &= ~unsigned{argument};
  }
  std::optional<std::string> masked;
  if (inside_key_ || (types & key) != 0) {
    if (std::string line(text); mask_key(line)) masked = std::move(line);
  }
  if ((types & ~unsigned{key}) == 0) return masked;
  auto further = mask_values(masked ? *masked : text, types, rules_, Tags::where_needed);
  return further ? further : masked;
}

std::string SecretMasker::mask_field(std::string_view text) const {
  return mask_values(text, every_secret_type, rules_, Tags::where_needed)
      .value_or(std::string(text));
}

std::string SecretMasker::mask_name(std::string_view name) const {
  return mask_values(name, every_secret_type, rules_, Tags::always).value_or(std::string(name));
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
