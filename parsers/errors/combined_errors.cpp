#include "parsers/errors/combined_errors.h"

#include <algorithm>
#include <set>

#include "base/text.h"

namespace faultline {
namespace {

constexpr std::string_view wrapper_label = "Raised as: ";

/// The lines of the gist, without the one that says that they belong together.
std::string_view errors_in_gist(const Message& message) {
  std::string_view gist = message.gist_or_headline();
  if (consume(gist, Message::all_of)) consume(gist, "\n");
  return gist;
}

}  // namespace

Message wrapped_in(Message root, const Message& wrapper) {
  if (root.location.empty()) root.location = wrapper.location;
  if (root.site.empty()) root.site = wrapper.site;
  if (root.frames.empty()) root.frames = wrapper.frames;
  if (!wrapper.text.empty() && wrapper.headline() != root.headline()) {
    root.append(concat({wrapper_label, wrapper.title()}));
  }
  return root;
}

Message raised_during(Message last, const Message& earlier) {
  if (earlier.headline() == last.headline()) return last;
  // Of a long chain, the first error and the last are enough.
  const std::string_view first = split(errors_in_gist(earlier), "\n").back();
  last.gist = concat({Message::all_of, "\n", last.gist_or_headline(), "\n", first});
  last.insert_below_headline(concat({"Caused by: ", first}));
  return last;
}

Message all_together(std::span<const Message> errors) {
  Message all = errors.front();
  std::set<std::string_view> gists{errors_in_gist(errors.front())};
  for (const Message& error : errors.subspan(1)) {
    if (gists.insert(errors_in_gist(error)).second) all.append(concat({"And: ", error.title()}));
    // Tasks end in any order, which must not change the site.
    if (error.site < all.site) all.site = error.site;
  }
  if (gists.size() > 1) all.gist = concat({Message::all_of, "\n", joined(gists, "\n")});
  return all;
}

}  // namespace faultline
