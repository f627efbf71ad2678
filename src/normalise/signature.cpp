#include "normalise/signature.h"

#include <xxhash.h>

#include "base/text.h"
#include "normalise/rewriting.h"
#include "normalise/tokens.h"
#include "normalise/vocabulary.h"

namespace faultline {
namespace {

constexpr std::size_t max_tokens = 64;
/// A message with fewer words of its own than this is told apart by where it was raised.
constexpr int enough_telling_words = 2;
/// An assertion's words are mostly the values that it compared, which unrelated tests share.
constexpr int enough_for_an_assertion = 4;

std::uint64_t hash_of(std::string_view text, std::uint64_t seed) {
  return XXH3_64bits_withSeed(std::to_address(text.begin()), text.size(), seed);
}

bool is_quoted(std::string_view line, const Token& token) {
  const std::string_view head = line.substr(0, token.begin);
  const bool opens = head.ends_with('\'') || head.ends_with('"') || head.ends_with('`');
  const bool is_apostrophe = opens && head.size() > 1 && is_letter(head[head.size() - 2]);
  return (opens && !is_apostrophe) || head.ends_with("‘") || head.ends_with("“");
}

/// Whether the word is a hash of letters only, which the tokeniser misses for want of a digit.
bool is_short_hash(std::string_view word) {
  constexpr std::size_t shortest = 7;
  return word.size() >= shortest &&
         std::ranges::all_of(word, [](char c) { return c >= 'a' && c <= 'f'; });
}

/// Turns the lines of one gist into tokens.
class Masker {
 public:
  Masker(const Message& message, SignatureTrace* trace)
      : parameters_(split(message.parameters, "\n")),
        trace_(trace),
        words_needed_(is_assertion(message.headline()) ? enough_for_an_assertion
                                                       : enough_telling_words) {}

  /// The result lasts until the next call.
  std::string_view mask(std::string_view line) {
    line_ = line;
    type_end_ = exception_type_of(line).size();
    size_ = 0;
    count_ = 0;
    traced_to_ = 0;
    previous_ = {};
    const auto take = [this](const Token& token) {
      add(token);
      return ++count_ < max_tokens;
    };
    for_each_token(std::to_address(line.begin()), static_cast<std::uint32_t>(line.size()),
                   host_traits, take);
    if (trace_ != nullptr) trace_until(line.size(), "");
    return {tokens_.data(), size_};
  }

  bool says_enough() const { return telling_words_ >= words_needed_; }

 private:
  /// Unlike appending to a string, this makes no call unless it must grow the buffer.
  void put(char c) {
    if (size_ == tokens_.size()) tokens_.resize(2 * size_);
    tokens_[size_++] = c;
  }

  void put(std::string_view text) {
    if (size_ + text.size() > tokens_.size()) tokens_.resize(2 * (size_ + text.size()));
    std::ranges::copy(text, &tokens_[size_]);
    size_ += text.size();
  }

  void add(const Token& token) {
    const std::string_view text = line_.substr(token.begin, token.end - token.begin);
    if (trace_ != nullptr) trace_until(token.begin, "");
    const std::string_view mask = mask_for(token, text);
    if (size_ > 0) put(' ');
    if (!mask.empty()) {
      put(mask);
    } else if (token.type == Token::Type::code || token.type == Token::Type::value) {
      put(Signature::code_mark);
      put(text);
    } else {
      if (is_quoted(line_, token)) put(Signature::quoted_mark);
      put(text);
      const bool is_own_word = token.type == Token::Type::word && token.begin >= type_end_;
      if (is_own_word && !says_enough() && !is_commonplace(text)) ++telling_words_;
    }
    if (trace_ != nullptr) trace_until(token.end, mask);
    previous_ = text;
  }

  std::string_view mask_for(const Token& token, std::string_view text) const {
    if (token.type == Token::Type::directory) return Signature::directory_mask;
    if (token.type == Token::Type::value) {
      // "assert 404 == 200" is about a status although nothing says so.
      const bool is_status =
          is_http_error(text) && contains_any(line_, {"200", "201", "204", "tatus", "HTTP"});
      // A variable such as tmp_results is as long as a temporary file's name.
      const bool is_variable = is_quoted(line_, token) &&
                               starts_with_any(text, {"tmp_", "tmpl_"}) &&
                               std::ranges::none_of(text, is_digit);
      return is_status || is_variable ? "" : Signature::value_mask;
    }
    if (is_short_hash(text)) return Signature::value_mask;
    // What is missing identifies the failure even when the test takes it as a parameter.
    const bool names_missing = is_any_of(previous_, {"named", "name", "module", "attribute"});
    const bool is_parameter =
        count_ > 0 && !names_missing && std::ranges::find(parameters_, text) != parameters_.end();
    return is_parameter && token.type == Token::Type::word ? Signature::parameter_mask : "";
  }

  void trace_until(std::size_t end, std::string_view mask) {
    if (end <= traced_to_) return;
    const std::string_view original = line_.substr(traced_to_, end - traced_to_);
    traced_to_ = end;
    auto& parts = trace_->parts;
    // The tokeniser reports only the first of several neighbouring values.
    if (mask.empty() && !parts.empty() && parts.back().mask == Signature::value_mask) {
      const std::size_t last_digit = original.find_last_of("0123456789");
      if (last_digit != npos && previous_.end() == original.begin()) {
        parts.back().original += original.substr(0, last_digit + 1);
        parts.push_back({std::string(original.substr(last_digit + 1)), ""});
        return;
      }
    }
    if (parts.empty() || parts.back().mask != mask) parts.push_back({"", std::string(mask)});
    parts.back().original += original;
  }

  std::vector<std::string_view> parameters_;
  SignatureTrace* trace_;
  int words_needed_;
  std::string_view line_;
  std::size_t type_end_ = 0;  // the length of the exception's type that starts the line
  std::string_view previous_;
  /// Its first `size_` bytes are the line's tokens.
  std::string tokens_ = std::string(256, '\0');
  std::size_t size_ = 0;
  std::size_t count_ = 0;
  std::size_t traced_to_ = 0;
  int telling_words_ = 0;
};

/// Drops the end of a cut message if it may be the start of a path, an id or a list, which would be
/// masked differently when whole.
std::string_view without_unsure_end(std::string_view text) {
  // The items of a list that is not whole cannot be put in the order of the whole one's.
  const std::size_t list = text.find_first_of("[{", text.find_last_of("]}") + 1);
  if (list != npos && contains(text.substr(list), "'")) return text.substr(0, list);
  const std::size_t last = text.rfind(' ');
  const bool is_unsure = last != npos && text.find_first_of("0123456789/\\", last) != npos;
  return is_unsure ? text.substr(0, last) : text;
}

void note(SignatureTrace* trace, std::initializer_list<std::string_view> pieces) {
  if (trace != nullptr) trace->notes.push_back(concat(pieces));
}

/// A token for what each `separate` rule matches, so that messages which differ there differ in
/// their signatures.
std::string separating_tokens(const Message& message, const CustomRules& rules,
                              SignatureTrace* trace) {
  std::string tokens;
  for (const auto& pattern : rules.separations) {
    if (const auto found = pattern->find(message.text)) {
      tokens += concat({" ",
                        {&Signature::code_mark, 1},
                        replace_all(replace_all((*found)[0], " ", "_"), "\n", "_")});
      note(trace, {"kept apart by your rule ", pattern->source()});
    }
  }
  return tokens;
}

/// The tokens of each line of `gist`, followed by `separation`. A line that repeats one is left
/// out.
std::string mask_lines(std::string_view gist, std::string_view separation, Masker& masker,
                       SignatureTrace* trace) {
  std::vector<std::string> lines;
  while (!gist.empty()) {
    if (trace != nullptr && !trace->parts.empty()) trace->parts.push_back({"\n", ""});
    std::string tokens(masker.mask(consume_until(gist, "\n")));
    if (!separation.empty()) tokens += separation;
    if (gist.empty() && lines.empty()) return tokens;
    if (std::ranges::find(lines, tokens) == lines.end()) lines.push_back(std::move(tokens));
  }
  return joined(lines, "\n");
}

Signature with_id(Signature signature) {
  const std::uint64_t id = hash_of(signature.site, hash_of(signature.text, signature.cut ? 1 : 0));
  signature.id = std::max<std::uint64_t>(id, 1);
  return signature;
}

}  // namespace

Signature make_signature(const Message& message, const CustomRules& rules, SignatureTrace* trace) {
  for (const CustomRules::Group& group : rules.groups) {
    if (!group.pattern->matches(message.text)) continue;
    note(trace, {"grouped by your rule ", group.pattern->source()});
    return with_id({.text = concat({"group #", replace_all(group.name, " ", "_")})});
  }
  std::string gist(message.gist_or_headline());
  if (message.cut) gist.resize(without_unsure_end(gist).size());
  for (const auto& mask : rules.masks) {
    if (mask->replace(gist, any_value)) note(trace, {"masked by your rule ", mask->source()});
  }
  for (const std::string_view what : rewrite_varying_parts(gist)) {
    note(trace, {"normalised ", what});
  }
  const std::string separation = separating_tokens(message, rules, trace);

  Masker masker(message, trace);
  Signature signature{.text = mask_lines(gist, separation, masker, trace), .cut = message.cut};
  signature.needs_site = !masker.says_enough() || is_stock_error(before(gist, "\n"));
  if (signature.needs_site) {
    signature.site = message.site;
    note(trace, {message.site.empty()
                     ? "the message says little, and the log does not show where it was raised"
                     : "the message says little, so where it was raised counts too"});
  }
  return with_id(std::move(signature));
}

std::uint64_t signature_digest(const CustomRules& rules) {
  std::uint64_t digest = signature_version;
  for (const auto& mask : rules.masks) digest = hash_of("mask " + mask->source(), digest);
  for (const auto& pattern : rules.separations) {
    digest = hash_of("separate " + pattern->source(), digest);
  }
  for (const auto& group : rules.groups) {
    digest = hash_of(group.name, hash_of(group.pattern->source(), digest));
  }
  return digest;
}

bool may_be_start_of(const Signature& cut, const Signature& whole) {
  // pytest's summary puts a type before an assertion that the signature leaves out.
  const bool may_be_assertion = std::string_view("AssertionError assert").starts_with(cut.text) &&
                                whole.text.starts_with("assert ");
  return (may_be_assertion || whole.text.starts_with(cut.text)) &&
         (cut.site.empty() || whole.site.empty() || whole.site.starts_with(cut.site));
}

}  // namespace faultline
