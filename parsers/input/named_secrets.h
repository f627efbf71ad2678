// Finds the values that are given to a name which says that they are secret, as in `PGPASSWORD=x`,
// `"api_key": "x"` and `--token x`.
//
// Code and error messages use the same names: `token = next(stream)`, `password: too short`. So the
// less a name and its syntax promise, the more the value itself must look like a credential.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "parsers/input/unescaped_line.h"

namespace faultline {

/// Every line that has such a value holds one of these, in any letter case.
std::span<const std::string_view> secret_name_triggers();

/// The secret values in `text`, which is one of the lines in `line.text()`. They view `text`.
/// With `is_announced`, the key `value` counts as a secret's name.
std::vector<std::string_view> find_named_secrets(const UnescapedLine& line, std::string_view text,
                                                 bool is_announced);

/// Whether the line names a secret whose value may be on the next, as `- name: DB_PASSWORD` does.
bool announces_secret(std::string_view line);

/// Whether a machine seems to have made the value up, as it does a token or a hash.
bool looks_generated(std::string_view value);

/// Whether the value is generated, or mixes letter cases and digits as no name in code does.
bool looks_random(std::string_view value);

/// Whether the value only stands for a secret: a variable, a template's field or a mask.
bool stands_for_secret(std::string_view value);

}  // namespace faultline
