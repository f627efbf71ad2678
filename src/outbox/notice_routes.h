#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/ownership.h"

namespace faultline {

/// Which chat webhooks hear of whose problems. A recipient is an owner's name in lower case, or
/// empty for the default webhook. Deliveries store recipients, since the addresses are secrets.
class NoticeRoutes {
 public:
  /// `by_owner` is a list of OWNER=URL, separated by white space. Either argument may be empty.
  /// Throws Error for a bad entry, without quoting it.
  NoticeRoutes(std::string default_url, std::string_view by_owner);

  bool empty() const { return urls_.empty(); }

  /// One recipient for each distinct webhook of the owners; if they have none, the default one.
  std::vector<std::string> recipients_for(const Ownership& ownership) const;
  /// Empty if there is neither a webhook for the recipient nor a default one.
  std::string url_of(const std::string& recipient) const;

 private:
  std::map<std::string, std::string> urls_;  // by recipient
};

}  // namespace faultline
