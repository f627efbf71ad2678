#include "outbox/notice_routes.h"

#include <fmt/core.h>
#include <set>
#include <sstream>

#include "base/text.h"
#include "faultline/error.h"
#include "model/owner_names.h"

namespace faultline {

NoticeRoutes::NoticeRoutes(std::string default_url, std::string_view by_owner) {
  std::istringstream entries{std::string(by_owner)};
  for (std::string entry; entries >> entry;) {
    std::string_view url = entry;
    const std::string owner = to_lower(consume_until(url, "="));
    consume_suffix(url, ",");
    if (!is_owner_name(owner) || !is_web_link(url) || contains(url, ",@")) {
      throw Error(
          Error::Code::invalid,
          fmt::format("entry {} of FAULTLINE_NOTIFY_OWNERS is not like @org/team=https://...; "
                      "put spaces or line ends between entries",
                      urls_.size() + 1));
    }
    if (!urls_.emplace(owner, url).second) {
      throw Error(Error::Code::invalid, "FAULTLINE_NOTIFY_OWNERS has two entries for " + owner);
    }
  }
  if (!default_url.empty()) urls_.emplace("", std::move(default_url));
}

std::vector<std::string> NoticeRoutes::recipients_for(const Ownership& ownership) const {
  std::vector<std::string> recipients;
  std::set<std::string_view> urls;
  for (const std::string& owner : ownership.owners) {
    const auto found = urls_.find(to_lower(owner));
    if (found != urls_.end() && urls.insert(found->second).second) {
      recipients.push_back(found->first);
    }
  }
  if (recipients.empty() && urls_.contains("")) recipients.emplace_back();
  return recipients;
}

std::string NoticeRoutes::url_of(const std::string& recipient) const {
  auto found = urls_.find(recipient);
  if (found == urls_.end()) found = urls_.find("");
  return found == urls_.end() ? "" : found->second;
}

}  // namespace faultline
