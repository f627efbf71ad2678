#include "service/ingest/upload_policy.h"

#include "faultline/error.h"
#include "store/runs/runs.h"

namespace faultline {

RunFields fields_allowed_by(const Grant& grant, RunFields fields) {
  if (!grant.pull_requests_only) return fields;
  if (!fields.pr) {
    throw Error(Error::Code::forbidden, "this token is for pull requests, so 'pr' is needed");
  }
  fields.is_untrusted = true;
  // These times would place the commit in trunk's order, should it be merged as it is.
  fields.started_at.reset();
  fields.commit_time.reset();
  return fields;
}

void require_allowed_commit(Connection& database, const Grant& grant, const RunFields& fields) {
  if (grant.pull_requests_only && has_branch_run(database, fields.project, fields.commit)) {
    throw Error(Error::Code::forbidden,
                "this token is for pull requests, and that commit has runs on a branch");
  }
}

}  // namespace faultline
