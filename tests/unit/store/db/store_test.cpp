#include <fstream>

#include "faultline/error.h"
#include "tests/support/api.h"

namespace faultline {
namespace {

class Storage : public ApiTest {
 protected:
  static std::string refusal_of(const std::filesystem::path& file) {
    try {
      const Store store(file, Store::Access::write);
    } catch (const Error& error) {
      return error.what();
    }
    return "none";
  }
};

TEST_F(Storage, HasOneWriterAndAnyNumberOfReaders) {
  post_log("a\n");
  EXPECT_THAT(refusal_of(database()), HasSubstr("--server"));
  Store reader(database(), Store::Access::read);
  EXPECT_EQ((*reader.read()).integer("SELECT count(*) FROM runs"), 1);
}

TEST_F(Storage, AWriteThatThrowsLeavesNothing) {
  const auto half_a_write = [](Connection& database) {
    database.execute("INSERT INTO projects (name) VALUES ('half')");
    throw Error(Error::Code::internal, "stop");
  };
  Store store(folder() / "other.db", Store::Access::write);
  EXPECT_THROW(store.write(half_a_write), Error);
  EXPECT_EQ((*store.read()).integer("SELECT count(*) FROM projects"), 0);
}

std::function<void(Connection&)> adding_project(const char* name) {
  return [name](Connection& database) {
    database.execute("INSERT INTO projects (name) VALUES (?)", {std::string_view(name)});
  };
}

TEST_F(Storage, DeferredWritesAreSeenOnceAnythingCommitsThem) {
  Store store(folder() / "other.db", Store::Access::write);
  const auto count = [&] { return (*store.read()).integer("SELECT count(*) FROM projects"); };
  store.write_deferred(adding_project("a"));
  store.write_deferred(adding_project("b"));
  EXPECT_EQ(count(), 0);
  store.commit_deferred();
  EXPECT_EQ(count(), 2);

  store.write_deferred(adding_project("c"));
  EXPECT_THROW(store.write(adding_project("a")), Error);
  EXPECT_EQ(count(), 3);
  store.write_deferred(adding_project("d"));
  EXPECT_TRUE(store.checkpoint());
  EXPECT_EQ(count(), 4);
}

TEST_F(Storage, DeferredWritesThatAreLostAreNeverCalledCommitted) {
  Store store(folder() / "other.db", Store::Access::write);
  store.write_deferred(adding_project("a"));
  EXPECT_THROW(store.write_deferred(adding_project("a")), Error);
  EXPECT_THROW(store.write_deferred(adding_project("b")), Error);
  store.write(adding_project("c"));
  EXPECT_THROW(store.commit_deferred(), Error);
  EXPECT_EQ((*store.read()).integer("SELECT count(*) FROM projects"), 1);
}

TEST_F(Storage, AQueryPastItsDeadlineStopsAndTheNextOneWorks) {
  constexpr std::string_view long_query =
      "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 9999) SELECT max(i) FROM n";
  EXPECT_THAT([&] { (*service().read(std::chrono::steady_clock::now())).integer(long_query); },
              testing::ThrowsMessage<Error>(HasSubstr("--query-seconds")));
  EXPECT_EQ((*service().read()).integer(long_query), 9999);
}

TEST_F(Storage, RefusesOtherFilesUntouched) {
  const auto notes = folder() / "notes.txt";
  std::ofstream(notes) << progress_lines(50);
  EXPECT_THAT(refusal_of(notes), HasSubstr("not an SQLite file"));
  EXPECT_EQ(std::filesystem::file_size(notes), progress_lines(50).size());

  const auto foreign = folder() / "foreign.db";
  std::ofstream(foreign).close();
  Connection(foreign, Store::Access::write).run_script("CREATE TABLE pots (id)");
  EXPECT_THAT(refusal_of(foreign), HasSubstr("another program's"));
  EXPECT_EQ(Connection(foreign, Store::Access::read).integer("SELECT count(*) FROM sqlite_schema"),
            1);
}

TEST_F(Storage, RefusesANewerSchema) {
  const auto newer = folder() / "newer.db";
  Store(newer, Store::Access::write).write([](Connection& database) {
    database.execute("PRAGMA user_version = 999");
  });
  EXPECT_THAT(refusal_of(newer), HasSubstr("newer faultline"));
}

}  // namespace
}  // namespace faultline
