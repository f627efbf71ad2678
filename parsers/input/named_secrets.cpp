#include "parsers/input/named_secrets.h"

#include <array>
#include <optional>
#include <string>

#include "base/pattern.h"
#include "base/text.h"

namespace faultline {
namespace {

/// How a name is joined to its value.
enum class Binding : std::uint8_t {
  equals,   // name=value
  spaced,   // name = value, name => value
  colon,    // name: value
  flag,     // --name value
  element,  // <name>value</name>
  loose,    // name value, name:value
};

/// How surely a name says that its value is secret.
enum class Secrecy : std::uint8_t { none, possible, certain };

/// A name and what stands around it on its line.
struct Assignment {
  std::string_view before;
  std::string_view name;
  Binding binding = Binding::equals;
  /// From the start of the value, or its opening quote, to the end of the line.
  std::string_view rest;

  bool is_environment_variable() const { return std::ranges::none_of(name, is_lower); }
  bool is_in_query() const {
    return binding == Binding::equals && (before.ends_with('?') || before.ends_with('&'));
  }
  /// Whether the name is a key, as in YAML or JSON, rather than the last word of a phrase.
  bool is_key() const {
    const std::string_view lead = trim_right(before);
    if (lead.empty() || before.ends_with("  ")) return true;
    const bool follows_timestamp = lead.ends_with('Z') && contains(lead, ":");
    return follows_timestamp || (!is_letter(lead.back()) && !contains(":/", {&lead.back(), 1}));
  }
};

bool is_in_name(char c) {
  static constexpr auto table = [] {
    std::array<bool, 256> is_in{};
    for (char each = ' '; each <= '~'; ++each) {
      is_in[each] = is_word_char(each) || each == '-' || each == '.';
    }
    return is_in;
  }();
  return table[static_cast<unsigned char>(c)];
}

bool is_quote_mark(char c) { return c == '"' || c == '\''; }
bool has_a_digit(std::string_view text) { return std::ranges::any_of(text, is_digit); }
bool is_in_credential(char c) { return is_in_name(c) || contains("+/=~", {&c, 1}); }

bool ends_with_one_of(std::string_view text, std::initializer_list<std::string_view> endings) {
  return std::ranges::any_of(endings, [&](auto ending) { return text.ends_with(ending); });
}

/// Prose joins words in the same way, so the value must look random.
bool bind_loosely(Assignment& assignment) {
  assignment.binding = Binding::loose;
  std::string_view rest = assignment.rest;
  consume_while(rest, is_quote_mark);
  return looks_random(consume_while(rest, is_in_credential));
}

/// Removes what joins a name to its value from `assignment.rest`. Returns false if nothing does.
[[gnu::flatten]] bool consume_binding(Assignment& assignment) {
  std::string_view& rest = assignment.rest;
  if (assignment.before.ends_with('<') && consume(rest, ">")) {
    assignment.binding = Binding::element;
    return true;
  }
  if (assignment.before.ends_with('[') && consume(rest, "] => ")) {
    assignment.binding = Binding::colon;  // as PHP prints an array
    return true;
  }
  if (rest.empty()) return false;
  const bool is_quoted = is_quote_mark(rest.front());
  if (is_quoted) rest.remove_prefix(rest.substr(1).starts_with(']') ? 2 : 1);
  if (is_quoted && (consume(rest, " value=") || consume(rest, R"(,"value":)") ||
                    consume(rest, R"(, "value": )"))) {
    return true;
  }
  const bool is_spaced = !consume_while(rest, is_blank).empty();
  if (starts_with_any(rest, {"==", "::"})) return false;
  if (consume(rest, "=>") || consume(rest, ":=") || (is_spaced && consume(rest, "="))) {
    assignment.binding = Binding::spaced;
  } else if (consume(rest, "=")) {
    return true;
  } else if (consume(rest, ":")) {
    assignment.binding = Binding::colon;
    if (!is_quoted && !starts_with_any(rest, {" ", "\t", "\"", "'"})) {
      return !ends_with_one_of(assignment.before, {":", "/"}) && bind_loosely(assignment);
    }
  } else if (!assignment.name.starts_with("--")) {
    return is_spaced && !is_quoted && bind_loosely(assignment);
  } else {
    // A list of arguments has `'--token', 'x'`.
    assignment.binding = Binding::flag;
    if (!(is_quoted ? consume(rest, ",") : is_spaced)) return false;
  }
  rest = trim_left(rest);
  return true;
}

/// Whether a variable's name says secret before it says which one, as `API_TOKEN_PROD` does.
bool is_qualified_secret_name(std::string_view name) {
  static const Pattern qualified(R"((?:^|_)(?:PASSWORD|PASSWD|SECRET|TOKEN|API_?KEY)_[A-Z])");
  static const Pattern about_secret(
      R"(_(?:FILE|PATH|DIR|URL|URI|HOST|ENDPOINT|NAME|ID|ARN|REF|TYPE|USER|USERNAME|VERSION|SHA\d*)$)");
  return contains(name, "_") && qualified.matches(name) && !about_secret.matches(name);
}

/// False for most words, and for no name that `secrecy_of` calls secret. Each of those has one of a
/// few pairs of letters, perhaps with punctuation between them, and these are quick to look for.
bool may_name_secret(std::string_view name) {
  static constexpr auto is_pair = [] {
    std::array<std::uint32_t, 32> seconds{};  // a bit for each letter, by the letter before it
    for (const std::string_view pair : {"pa", "pw", "ps", "cr", "ke", "au", "si"}) {
      seconds.at(pair[0] % 32) |= 1U << (pair[1] % 32);
    }
    return seconds;
  }();
  std::uint32_t found = 0;
  char previous = ' ';
  for (const char c : name) {
    if (is_letter(c)) found |= is_pair[std::exchange(previous, c) % 32] >> (c % 32);
  }
  return (found & 1U) != 0;
}

Secrecy secrecy_of(const Assignment& assignment) {
  std::string name = to_lower(assignment.name);
  name.erase(name.find_last_not_of("0123456789_") + 1);
  const bool is_variable = assignment.is_environment_variable();
  const bool is_abbreviated = ends_with_one_of(name, {"_pass", "_pwd", "_psw", "storepass"});
  std::erase_if(name, [](char c) { return !is_letter(c) && !is_digit(c); });
  if (contains_any(name, {"public", "cache"}) && !name.ends_with("password")) return Secrecy::none;
  if (name == "secret" && assignment.binding == Binding::colon && !assignment.is_key()) {
    return Secrecy::possible;
  }
  if (ends_with_one_of(
          name, {"password",   "passwd",      "passphrase",    "secret",      "secretkey",
                 "apikey",     "accesskey",   "accountkey",    "privatekey",  "secretkeybase",
                 "signingkey", "masterkey",   "encryptionkey", "licensekey",  "apitoken",
                 "authtoken",  "accesstoken", "sessiontoken",  "bearertoken", "refreshtoken"})) {
    return Secrecy::certain;
  }
  if (name.ends_with("token")) {
    return is_variable || assignment.is_in_query() ? Secrecy::certain : Secrecy::possible;
  }
  if (is_abbreviated) {
    const bool is_set = is_variable && assignment.binding == Binding::equals;
    return is_set ? Secrecy::certain : Secrecy::possible;
  }
  if (name == "pwd" && assignment.before.ends_with(';')) return Secrecy::certain;
  const bool is_possible =
      name == "auth" || name == "clientkeydata" ||
      (is_variable && (ends_with_one_of(assignment.name, {"_KEY", "_PAT", "CREDENTIALS"}) ||
                       is_qualified_secret_name(assignment.name))) ||
      (assignment.is_in_query() && ends_with_one_of(name, {"sig", "signature"}));
  return is_possible ? Secrecy::possible : Secrecy::none;
}

/// The value at the start of `text`, up to a blank, a quote, a tag or the next name.
std::string_view bare_value(const UnescapedLine& line, std::string_view text) {
  std::size_t size = 0;
  for (; size < text.size(); ++size) {
    const char c = text[size];
    if (static_cast<unsigned char>(c) <= ' ' || is_quote_mark(c) || c == '`') break;
    if (c == '<' && line.spelling_of(text.substr(size, 1)) == "<") break;
    if (c == '&' || c == ';' || c == ',') {
      std::string_view next = text.substr(size + 1);
      if (!consume_while(next, is_in_name).empty() && next.starts_with('=')) break;
    }
  }
  const std::string_view value = text.substr(0, size);
  return value.substr(0, value.find_last_not_of(",;:.)]}>&\\") + 1);
}

/// The value at the start of `text`, up to a quote that is spelt as `opening` is. It never takes in
/// the syntax of the XML or JSON around it, so it is only a bare value if the quote is not closed.
std::string_view quoted_value(const UnescapedLine& line, std::string_view opening,
                              std::string_view text) {
  // The quote then ends a text that ends in the name, as in `message="Password:" type="Error"`.
  if (starts_with_any(text, {" ", ",", ">", "/>", ")", "]", "}", ";"})) return {};
  const std::string_view quote = line.spelling_of(opening);
  for (std::size_t size = 0; size < text.size(); ++size) {
    const std::string_view rest = text.substr(size);
    const std::string_view spelling = line.spelling_of(rest.substr(0, 1));
    if (quote == "'" && rest.starts_with("'''") && line.spelling_of(rest.substr(1, 1)) == "\\'") {
      size += 2;  // a shell's way to put a quote between quotes
    } else if (spelling == quote) {
      return text.substr(0, size);
    } else if (spelling.size() == 1 &&
               starts_with_any(rest, {"</", "]]>", "\" ", "\",", "\">", "\"/", "\"}"})) {
      break;
    }
  }
  return bare_value(line, text);
}

/// Whether the value says something about a secret, or where to find it.
bool describes_secret(const Assignment& assignment, std::string_view value) {
  static const Pattern description(
      R"(^(?:(?i:true|false|yes|no|on|off|null|none|nil|undefined|unset|empty|str|string|bytes|int)"
      R"(|bool|any|ok|pass|passed|fail|failed|failure|error|skip|skipped|success|required|missing)"
      R"(|invalid|expired|redacted|hidden|read|write|x+)|\d{1,3}%?|[\^~v]?\d+(?:\.\d+)+|[\d.]+m?s)"
      R"(|[[:punct:]]{1,4}|[A-Z][a-z]*(?: [\w']+){2,}\.)$|^(?:-----|~/|\.\.?/|/[a-z]{3,}/|https?://))");
  static const Pattern variable_name("^[A-Z]+(?:_[A-Z]+)+$|^(?:PASSWORD|SECRET|TOKEN|KEY)$");
  return stands_for_secret(value) || description.matches(value) ||
         (!assignment.is_environment_variable() && variable_name.matches(value));
}

bool looks_like_credential(std::string_view value) {
  constexpr std::size_t shortest = 10;
  constexpr std::size_t shortest_word = 24;
  const auto is_allowed = [](char c) { return is_in_credential(c) || c == '%'; };
  if (value.size() < shortest || !std::ranges::all_of(value, is_allowed)) return false;
  if (has_a_digit(value)) return std::ranges::any_of(value, is_letter);
  return value.size() >= shortest_word && value.find_first_of("._-/") == npos;
}

/// Whether a value without quotes is data, rather than code or the start of a phrase.
bool is_bare_secret(const Assignment& assignment, std::string_view value) {
  static const Pattern expression(R"(^[&*!]?[A-Za-z_][\w.]*(?:[(\[<]|::|->)|^(?:self|this)\.)");
  const bool is_variable = assignment.is_environment_variable();
  if (assignment.binding == Binding::element) return true;
  if (assignment.binding == Binding::loose) return true;
  if (assignment.binding == Binding::equals && is_variable) return true;
  if (expression.matches(assignment.rest.substr(0, value.size() + 1))) return false;

  const std::string_view after = trim_left(assignment.rest.substr(value.size()));
  const bool is_last = after.empty() || starts_with_any(after, {"#", "</", "]]>", "\""});
  const bool is_identifier =
      std::ranges::all_of(value, [](char c) { return is_letter(c) || c == '_' || c == '.'; });
  const bool is_word = is_identifier && value.find_first_of("._") == npos;
  switch (assignment.binding) {
    case Binding::spaced:
      if (looks_like_credential(value)) return true;
      return is_last && (!is_identifier || (is_word && assignment.before.empty()));
    case Binding::colon:
      if (assignment.name.starts_with("test") || assignment.before.ends_with('/')) return false;
      if (looks_like_credential(value)) return true;
      return is_last && (has_a_digit(value) || assignment.is_key());
    case Binding::flag:
      if (value.starts_with('-') || (contains(value, "=") && !value.ends_with('='))) return false;
      return !is_word || after.empty() || after.starts_with('-');
    default:
      return !is_identifier || !starts_with_any(after, {",", ")"});
  }
}

/// The quote before the name, if a shell has put one around both the name and its value.
std::string_view quote_around(const Assignment& assignment) {
  std::string_view before = assignment.before;
  if (assignment.binding != Binding::equals || before.empty() || !is_quote_mark(before.back())) {
    return {};
  }
  before.remove_suffix(1);
  const bool is_argument = ends_with_one_of(before, {"export ", "env ", " -e ", "-arg "});
  return is_argument ? assignment.before.substr(before.size()) : std::string_view();
}

/// Empty if the assignment gives no secret.
std::string_view secret_of(const UnescapedLine& line, const Assignment& assignment,
                           Secrecy secrecy) {
  if (secrecy == Secrecy::none) return {};
  // `secret NAME` and `Unexpected token NAME` give no secret.
  if (assignment.binding == Binding::loose &&
      (is_any_of(to_lower(assignment.name), {"secret", "token", "auth"}) ||
       assignment.name.starts_with("test"))) {
    return {};
  }
  std::string_view rest = assignment.rest;
  if (starts_with_any(rest, {"b'", "b\"", "u'", "$'"})) rest.remove_prefix(1);
  std::string_view quote = quote_around(assignment);
  if (!rest.empty() && is_quote_mark(rest.front())) {
    quote = rest.substr(0, 1);
    rest.remove_prefix(1);
  }
  const std::string_view value =
      quote.empty() ? bare_value(line, rest) : quoted_value(line, quote, rest);
  if (value.empty() || (secrecy == Secrecy::possible && !looks_like_credential(value))) return {};
  if (assignment.binding == Binding::element && !rest.substr(value.size()).starts_with("</")) {
    return {};
  }
  if (describes_secret(assignment, value)) return {};
  return !quote.empty() || is_bare_secret(assignment, value) ? value : std::string_view();
}

}  // namespace

std::span<const std::string_view> secret_name_triggers() {
  static const std::vector<std::string_view> triggers = split(
      "passw passphrase _pass _pwd ;pwd= secret token _key -key .key apikey accesskey accountkey "
      "privatekey signingkey masterkey encryptionkey licensekey _auth= \"auth\" sig= signature= "
      "_psw _pat= _pat: credentials= credentials: storepass",
      " ");
  return triggers;
}

std::vector<std::string_view> find_named_secrets(const UnescapedLine& line, std::string_view text,
                                                 bool is_announced) {
  std::vector<std::string_view> secrets;
  for (std::string_view rest = text; !rest.empty();) {
    consume_while(rest, [](char c) { return !is_in_name(c); });
    Assignment assignment{.before = text.substr(0, text.size() - rest.size())};
    assignment.name = consume_while(rest, [](char c) { return is_in_name(c); });
    assignment.rest = rest;
    if (assignment.name.size() < 3 || !is_word_char(assignment.name.back())) continue;
    const bool is_announced_value = is_announced && assignment.name == "value";
    if (!is_announced_value && !may_name_secret(assignment.name)) continue;
    if (!consume_binding(assignment)) continue;
    const Secrecy secrecy = is_announced_value ? Secrecy::certain : secrecy_of(assignment);
    if (const std::string_view secret = secret_of(line, assignment, secrecy); !secret.empty()) {
      secrets.push_back(secret);
      rest = {secret.end(), text.end()};
    }
  }
  return secrets;
}

bool announces_secret(std::string_view line) {
  static const Pattern name_key(R"(\bname"?: *["']?([\w.-]+)["']?,?\s*$)");
  const auto found = contains(line, "name") ? name_key.find(line) : std::nullopt;
  return found && secrecy_of({.name = (*found)[1]}) == Secrecy::certain;
}

bool looks_random(std::string_view value) {
  static const Pattern words(
      R"(^(?:[A-Z]{0,4}[a-z]{3,}\d*|[A-Z][a-z]{2}\d*|[A-Z]{3,}\d+|[A-Z]+\d*$|\d*[_./=-])+$)");
  if (!looks_like_credential(value) || !has_a_digit(value)) return false;
  const bool is_mixed = std::ranges::any_of(value, is_lower) && to_lower(value) != value;
  return (is_mixed || looks_generated(value)) && !words.matches(value);
}

bool looks_generated(std::string_view value) {
  constexpr std::size_t shortest = 12;
  constexpr int fewest_changes = 4;
  if (value.size() < shortest || !std::ranges::all_of(value, is_in_credential)) return false;
  int changes = 0;
  for (std::size_t i = 1; i < value.size(); ++i) {
    changes += is_digit(value[i]) != is_digit(value[i - 1]) ? 1 : 0;
  }
  return changes >= fewest_changes;
}

bool stands_for_secret(std::string_view value) {
  static const Pattern placeholder(
      R"(^(?:\*\*\*|\$[{(]|\$[A-Za-z_]+$|\$[A-Z][A-Z\d_]*$|\$env:|%[\w(]+\)?[%s]$|%[sv]$|#?\{)"
      R"(|[<\[(](?:[A-Za-z_. :'-]*$|[A-Za-z_. :-]+[>\])])))");
  return placeholder.matches(value);
}

}  // namespace faultline
