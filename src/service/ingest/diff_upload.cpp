#include <utility>

#include "faultline/error.h"
#include "model/git_names.h"
#include "parsers/input/secrets.h"
#include "parsers/rules/rule_book.h"
#include "service/ingest/upload_policy.h"
#include "service/service.h"
#include "store/history/diffs.h"

namespace faultline {

void Service::store_diffs(const std::string& project, const CommitRange& range,
                          std::vector<CommitDiff> diffs, const Grant& grant) {
  if (grant.pull_requests_only && !range.is_pull_request) {
    throw Error(Error::Code::forbidden, "this token is for pull requests, so 'pr' is needed");
  }
  if (range.is_pull_request &&
      (diffs.size() != 1 || !is_same_commit(diffs[0].commit, range.head))) {
    throw Error(Error::Code::invalid, "a pull request has one diff, whose 'commit' is its 'head'");
  }
  const SecretMasker masker(rules_.book().secret_rules());
  for (CommitDiff& diff : diffs) diff.subject = masker.mask_field(diff.subject);
  store_.require_room();
  store_.write([&](Connection& database) {
    require_allowed_commit(database, grant, {.project = project, .commit = range.head});
    save_diffs(database, project, range, diffs);
  });
}

}  // namespace faultline
