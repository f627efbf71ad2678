#include "tests/support/api.h"

namespace faultline {
namespace {

using DeferredCommits = ApiTest;

TEST_F(DeferredCommits, AnUploadNeedsOnlyTheCommitOfItsOwnTransaction) {
  if (std::filesystem::space(folder()).available < 2'000'000'000) {
    GTEST_SKIP() << "commits are not deferred on a disk with so little room";
  }
  const auto upload = [this](const std::string& result) {
    const File log = File::temporary(folder());
    log.write_at(0, pytest_log({result}));
    const Service::LogFile file{log.descriptor(), {}};
    return service().ingest({&file, 1}, {}).runs.at(0).run;
  };
  service().defer_commits();
  const RowId first = upload("test_a - OSError: busy");
  EXPECT_GT(service().commits_for_uploads(), service().deferred_commits());

  // Loading the run opens another transaction, whose failure would not lose the upload.
  service().commit_uploads();
  service().load_uploaded_run(first);
  EXPECT_EQ(service().commits_for_uploads(), service().deferred_commits());

  upload("test_b - OSError: busy");
  EXPECT_GT(service().commits_for_uploads(), service().deferred_commits());
}

}  // namespace
}  // namespace faultline
