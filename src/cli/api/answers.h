// The API's answers as structs, with the fields that commands use. schema/openapi.yaml describes
// each field. A string is empty where the answer has null or no such field.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/commit_diff.h"
#include "model/ownership.h"
#include "model/skipped_file.h"

namespace faultline::cli::api {

/// Decodes the body of a successful answer. Throws if a required field is missing or has another
/// type. The end of answers.cpp lists the types that `Answer` can be.
template <typename Answer>
Answer decode(const std::string& body);

bool is_json_object(const std::string& body);
/// The message in the body of an error answer, or nothing if the body has none.
std::optional<std::string> error_message_in(const std::string& body);

template <typename Item>
struct Page {
  using ItemType = Item;

  std::vector<Item> items;
  bool has_more = false;
};

// Runs

struct RunId {
  std::uint64_t id = 0;
};

struct Run {
  std::uint64_t id = 0;
  std::string file;
  std::string outcome;
  std::uint64_t failure_count = 0;
  std::string cause_message;
};

/// An upload gives one run for a log, and one for each log of an archive.
struct Upload {
  std::vector<Run> runs;
  std::vector<SkippedFile> skipped;
};

// Suspects

struct MissingDiffs {
  std::vector<CommitRange> ranges;
};

struct Suspects {
  struct Suspect {
    std::string commit;
    std::string author;
    std::string subject;
    std::vector<std::string> evidence;
  };

  std::string project;
  std::string last_good;
  std::string first_bad;
  /// 0 if what the commits changed is not stored.
  std::uint64_t commit_count = 0;
  std::vector<Suspect> suspects;
  std::string why_none;
  std::string compare_url;
  std::string bisect;
  std::string why_no_bisect;
};

// The gate

struct Check {
  struct Example {
    std::string test;
    std::uint64_t line = 0;
    std::uint64_t run = 0;
    /// Set only if the test's name alone would be ambiguous.
    std::optional<std::string> scope;
  };

  /// What a group and a problem both begin with.
  struct Heading {
    std::string verdict;
    std::string title;
    std::uint64_t failures = 0;
  };

  /// The failures of one cluster that have the same verdict.
  struct Group {
    Heading heading;
    std::string problem_id;
    std::string evidence;
    std::vector<std::uint64_t> evidence_runs;
    std::vector<Example> examples;
    /// The files of the change that its stack passes through.
    std::vector<std::string> changed_files;
  };

  struct VerdictCount {
    std::string verdict;
    std::uint64_t count = 0;
  };

  struct Problem {
    Heading heading;
    std::string id;
    std::vector<VerdictCount> verdicts;
    /// Where in the source to start looking.
    std::string place;
    /// Why its clusters were joined.
    std::vector<std::string> reasons;
    /// Counts the groups that the answer leaves out too. Not set by a server that lists them all.
    std::optional<std::uint64_t> group_count;
    Ownership ownership;
  };

  /// "passed", "failed" or "unknown".
  std::string result;
  std::string summary;
  std::string markdown;
  std::vector<std::string> doubts;
  std::vector<std::string> notes;
  std::vector<Group> groups;
  /// Not set by a server of version 0.2.0.
  std::optional<std::vector<Problem>> problems;
  /// Counts the problems on every page. Not set by a server that has no pages.
  std::optional<std::uint64_t> problem_count;
};

// Clusters

struct Cluster {
  std::string id;
  std::string title;
  std::uint64_t failures = 0;
};

struct ClusterHistory {
  struct Signature {
    std::string id;
    std::string title;
  };

  /// Something that the failing runs have in common, such as a platform.
  struct SharedTrait {
    std::string kind;
    std::string value;
    std::uint64_t failures_with = 0;
    std::uint64_t failures = 0;
    std::uint64_t passes_with = 0;
    std::uint64_t passes = 0;
  };

  Cluster cluster;
  std::string first_seen;
  std::string last_seen;
  std::string last_good;
  std::string first_bad;
  std::string failing_since;
  std::uint64_t commits_between = 0;
  bool is_still_failing = false;
  std::string resolved_at;
  std::string note;
  std::string link;
  bool came_back = false;
  std::vector<Signature> signatures;
  std::vector<SharedTrait> shared;
  Ownership ownership;
};

struct ClusterFailures {
  struct Day {
    std::string day;
    std::uint64_t failures = 0;
  };

  struct Example {
    std::uint64_t run = 0;
    std::uint64_t line = 0;
    std::string test;
  };

  /// Oldest first.
  std::vector<Day> days;
  std::vector<Example> examples;
};

struct Decision {
  std::uint64_t id = 0;
  std::string action;
  std::string value;
  std::string made_by;
  std::string made_at;
  std::string undone_by;
  std::string cluster;
  /// The cluster on the other side of a merge or split; otherwise empty.
  std::string other_cluster;
  bool is_overridden = false;
};

struct Reclustering {
  struct Move {
    std::uint64_t failures = 0;
    std::string from;
    /// This and its title are empty for a new cluster that a dry run did not make.
    std::string to;
    std::string to_title;
  };
  struct Result {
    bool dry_run = false;
    std::string backend;
    std::uint64_t runs_read_again = 0;
    std::uint64_t signatures = 0;
    std::uint64_t clusters = 0;
    std::uint64_t lines_sketched = 0;
    std::uint64_t clusters_merged = 0;
    std::uint64_t clusters_created = 0;
    std::uint64_t signatures_moved = 0;
    std::uint64_t messages_signed_again = 0;
    std::uint64_t causes_changed = 0;
    std::uint64_t failures_moved = 0;
    /// The largest first.
    std::vector<Move> moves;
  };

  bool is_running = false;
  /// What it is doing, or why it failed.
  std::string detail;
  /// Set once it has finished successfully.
  std::optional<Result> result;
};

// Tests

struct TestResult {
  std::uint64_t run = 0;
  std::string at;
  std::string outcome;
  std::string commit;
  std::string branch;
  std::string job;
  std::string platform;
  bool is_flake = false;
  bool is_inferred = false;
  /// One for each distinct error.
  std::vector<std::string> failure_messages;
};

struct TestStatistics {
  struct Durations {
    std::uint64_t median_ms = 0;
    std::uint64_t slowest_ms = 0;
  };

  std::string first_failed;
  std::string last_failed;
  /// Skips are not counted. If this is 0, the fields below are not set.
  std::uint64_t results = 0;
  std::uint64_t inferred_passes = 0;
  /// Runs that are left out because they may not have run the test.
  std::uint64_t undetermined = 0;
  double failure_rate = 0;
  double flake_rate = 0;
  std::optional<Durations> durations;
};

/// A change over time. `test` is empty for a change in a whole job.
struct TrendChange {
  std::string test;
  std::string job;
  std::string platform;
  std::string sentence;
  std::string last_before;
  std::string first_after;
  /// When `first_after` was tested.
  std::string at;
  std::uint64_t commits_in_range = 0;
};

struct SlowTest {
  std::string name;
  std::string job;
  std::string platform;
  std::uint64_t median_ms = 0;
};

/// A list from the nightly job.
template <typename Item>
struct Trends {
  Page<Item> page;
  /// Empty if the job has found no runs on trunk, or has not run.
  std::string analysed_at;
  /// The most commits that any job had.
  std::uint64_t commits = 0;
};

struct TestSummary {
  struct Job {
    std::string name;
    std::string platform;
    TestStatistics statistics;
  };

  std::string name;
  TestStatistics statistics;
  TestStatistics trunk;
  /// The time of the oldest result that is counted, and whether there are older ones.
  std::string oldest;
  bool has_older = false;
  std::vector<Job> jobs;
  std::vector<Cluster> clusters;
  Ownership ownership;
  std::vector<TrendChange> changes;
};

struct TestName {
  std::string name;
};

struct RankedTest {
  std::string name;
  std::uint64_t runs_broken = 0;
  std::uint64_t flakes = 0;
};

/// A parametrised test, with one variant for each set of parameters.
struct TestFamily {
  struct Variant {
    std::string name;
    std::uint64_t failed = 0;
    std::uint64_t passed = 0;
  };

  std::string name;
  std::vector<Variant> variants;
  /// Counts the variants on every page. Not set by a server that lists them all.
  std::optional<std::uint64_t> variant_count;
  Page<TestResult> results;
};

// Quarantines

/// What a quarantine, or a suggestion for one, covers and why.
struct QuarantineTerms {
  std::string test;
  /// Empty for every platform.
  std::vector<std::string> platforms;
  std::string reason;
};

struct Quarantine {
  std::uint64_t id = 0;
  QuarantineTerms terms;
  std::string expires_at;
  std::string released_at;
};

struct Suggestions {
  std::vector<QuarantineTerms> to_quarantine;
  std::vector<Quarantine> to_release;
};

struct IssueDrafts {
  struct Issue {
    std::string title;
    std::string body;
  };

  std::vector<Issue> issues;
};

// Administration

struct Token {
  std::uint64_t id = 0;
  std::string name;
  std::vector<std::string> scopes;
  std::string project;
  bool pull_requests_only = false;
  std::string created_at;
  std::string revoked_at;
};

struct NewToken {
  std::string secret;
};

struct Delivery {
  std::uint64_t id = 0;
  std::string state;
  std::string at;
  std::string kind;
  std::string subject;
  std::string note;
};

struct Pruning {
  std::uint64_t runs_removed = 0;
  std::uint64_t bytes_left = 0;
};

}  // namespace faultline::cli::api
