// The names of tests, and which of them stand for one test.
#pragma once

#include <string>
#include <string_view>

namespace faultline {

/// The spelling of a test's name that pytest, JUnit XML and unittest share.
std::string dotted_name(std::string_view name);

/// What identifies a test: its dotted name, with the addresses, temporary folders and random UUIDs
/// in it masked, since those differ in every run.
std::string test_key(std::string_view name);

/// A test's name without its parameters: those of pytest's `test[x]` or GoogleTest's
/// `Suite.Test/0`.
std::string_view test_family(std::string_view name);

/// The last component of a key, with its parameters.
std::string_view test_leaf(std::string_view key);

}  // namespace faultline
