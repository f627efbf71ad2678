#include "normalise/rewriting.h"

#include <algorithm>
#include <array>

#include "base/pattern.h"
#include "base/text.h"
#include "normalise/literal_set.h"

namespace faultline {
namespace {

struct Rewrite {
  std::string_view note;
  /// The gist must hold one of these, which spares most messages the pattern.
  std::vector<std::string_view> literals;
  Pattern pattern;
  std::string_view replacement;
  /// Every match holds one of these, if there are any. They are for when `literals` are common.
  std::vector<std::string_view> in_match;
};

/// Docker names a container with one of these, an underscore and a surname.
constexpr std::string_view docker_adjectives =
    "admiring|adoring|affectionate|agitated|amazing|angry|awesome|beautiful|blissful|bold|boring|"
    "brave|busy|charming|clever|compassionate|competent|condescending|confident|cool|cranky|crazy|"
    "dazzling|determined|distracted|dreamy|eager|ecstatic|elastic|elated|elegant|eloquent|epic|"
    "exciting|fervent|festive|flamboyant|focused|friendly|frosty|funny|gallant|gifted|goofy|"
    "gracious|great|happy|hardcore|heuristic|hopeful|hungry|infallible|inspiring|intelligent|"
    "interesting|jolly|jovial|keen|kind|laughing|loving|lucid|magical|modest|musing|mystifying|"
    "naughty|nervous|nice|nifty|nostalgic|objective|optimistic|peaceful|pedantic|pensive|practical|"
    "priceless|quirky|quizzical|recursing|relaxed|reverent|romantic|sad|serene|sharp|silly|sleepy|"
    "stoic|strange|stupefied|suspicious|sweet|tender|thirsty|trusting|unruffled|upbeat|vibrant|"
    "vigilant|vigorous|wizardly|wonderful|xenodochial|youthful|zealous|zen";

/// Kubernetes makes its suffixes from these, so that they spell no word.
constexpr std::string_view pod_letter = "[b-df-hj-np-tv-xz24-9]";

const auto& rewrites() {
  static const std::array<Rewrite, 13> all{{
      {"a dump of an object's bytes",
       {"-byte object <"},
       Pattern(R"(\d+-byte object <[0-9A-F .-]*>?)"),
       "object 0.0 "},
      {"an object's hash",
       {"@"},
       Pattern(R"(([A-Z][\w$;]*)@[0-9a-f]{1,8}($|[^\w.]))"),
       R"(\1 0.0 \2)"},
      {"the end of an address that was cut",
       {"..."},
       Pattern(R"(\.\.\.(?:(?:at |t | )?0?x)?[0-9a-f]{1,16}>)"),
       "... 0.0 >"},
      {"a pod's generated name",
       {"pod", "Pod", "ontainer", "amespace", "eployment", "job", "Job"},
       Pattern(concat({"(?:-", pod_letter, "{8,10})?-", pod_letter, R"({5}($|[^\w-]))"})),
       R"( 0.0 \1)"},
      {"a container's generated name",
       {"ontainer", "ocker", "odman"},
       Pattern(concat({R"(\b(?:)", docker_adjectives, R"()_[a-z]+\d?\b)"})),
       any_value},
      {"a temporary name",
       {"tmp.", ".tmp"},
       Pattern(R"(\btmp\.[[:alnum:]]{10}\b|\.tmp[[:alnum:]]{6}\b)"),
       any_value},
      {"a temporary file",
       {"/T/", "\\Temp\\"},
       Pattern(R"((/var/folders/\S+?/T/|\\Temp\\+)[\w.-]+($|[^\w./\\-]))"),
       R"(\1\2)"},
      {"an HTTP status",
       {"espon", "equest", "ervice", "erver", "when calling"},
       Pattern(
           R"(((?:returned|replied|answered|responded)(?: with)? |(?:failed|occurred) \(|[Rr]esponse[ a-z]*: ))"
           R"((40\d|41[03]|42[29]|50[0-4])($|[\n,;:)]))"),
       R"(\1status \2\3)",
       {"returned", "replied", "answered", "respon", "Respon", "failed (", "occurred ("}},
      {"an IPv6 address",
       {"::"},
       Pattern(R"(\b[0-9a-f]{4}(?::[0-9a-f]{1,4})*::[0-9a-f]{1,4}(?::[0-9a-f]{1,4})*\b)"),
       any_value},
      {"a date",
       {"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"},
       Pattern(
           R"(\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? +(?:\d+ )?(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)\b)"),
       any_value},
      {"an error's code",
       {"rror", "xception"},
       Pattern(R"(\b([A-Z]{2,5})-(\d{3,5}):|([Ee]rror:? [A-Z]{2,5})-(\d{3,5})\b)"),
       R"(\1\2\3\4)",
       {"-0", "-1", "-2", "-3", "-4", "-5", "-6", "-7", "-8", "-9"}},
      {"an exception with no message",
       {": null"},
       Pattern(R"((?m)(Exception|Error): null$)"),
       R"(\1)"},
      {"an HTTP status",
       {"://", "GET ", "POST ", "PUT ", "PATCH ", "DELETE ", "HEAD ", " Client Error",
        " Server Error"},
       Pattern(
           R"((^|[\s(\[=]|: )(4[0-5]\d|5[01]\d)($|[\n,;:)\]]|\.(?:\s|$)| (?:[A-Z(]|for |from |on |at |when |while |after )))"),
       R"(\1status \2\3)"},
  }};
  return all;
}

/// The literals of all the rewrites, so that one pass over a gist shows which may apply.
struct RewriteTriggers {
  struct Trigger {
    const Rewrite& rewrite;
    LiteralSet::Members literals;
    LiteralSet::Members in_match;
  };

  RewriteTriggers() {
    for (const Rewrite& rewrite : rewrites()) {
      triggers.push_back({rewrite, set.add(rewrite.literals), set.add(rewrite.in_match)});
    }
  }

  LiteralSet set;
  std::vector<Trigger> triggers;
};

/// Takes text from `rest` up to a bracket that closes an outer one, or a comma if it is `in_list`.
std::string take_with_items_sorted(std::string_view& rest, bool in_list, int depth) {
  constexpr int max_depth = 8;
  std::string text;
  while (!rest.empty()) {
    const char next = rest.front();
    if (depth > 0 && (contains(")]}\n", {&next, 1}) || (in_list && next == ','))) break;
    text += next;
    rest.remove_prefix(1);
    if (depth == max_depth || !contains("([{", {&next, 1})) continue;
    std::vector<std::string> items;
    do {
      items.emplace_back(trim(take_with_items_sorted(rest, next != '(', depth + 1)));
    } while (consume(rest, ","));
    std::ranges::sort(items);
    text += joined(items, ", ");
    if (!rest.empty() && rest.front() != '\n') text += std::exchange(rest, rest.substr(1)).front();
  }
  return text;
}

}  // namespace

std::vector<std::string_view> rewrite_varying_parts(std::string& gist) {
  std::vector<std::string_view> notes;
  static const RewriteTriggers all;
  LiteralSet::Members found = all.set.find_in(gist);
  for (const auto& [rewrite, literals, in_match] : all.triggers) {
    if ((found & literals) == 0 || (in_match != 0 && (found & in_match) == 0)) continue;
    if (!rewrite.pattern.replace(gist, rewrite.replacement)) continue;
    notes.push_back(rewrite.note);
    found = all.set.find_in(gist);
  }
  if (contains(gist, ",") && contains_any(gist, {"[", "{"})) {
    std::string_view rest = gist;
    std::string sorted = take_with_items_sorted(rest, /*in_list=*/false, /*depth=*/0);
    if (sorted != gist) notes.emplace_back("the order of items");
    gist = std::move(sorted);
  }
  return notes;
}

}  // namespace faultline
