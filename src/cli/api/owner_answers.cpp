#include "cli/api/owner_answers.h"

#include <algorithm>

namespace faultline::cli::api {
namespace {

std::vector<std::string> names_at(Json object, std::string_view pointer) {
  std::vector<std::string> names;
  std::ranges::transform(items_at(object, pointer), std::back_inserter(names),
                         [](Json name) { return std::string(text_at(name, "")); });
  return names;
}

OwnedItem owned_item_in(Json item) {
  const bool is_test = item["flakes"].is_uint64();
  return {.id = std::string(text_at(item, is_test ? "/cluster" : "/id")),
          .name = std::string(text_at(item, is_test ? "/name" : "/title")),
          .count = item[is_test ? "flakes" : "failures"],
          .ownership = ownership_in(item)};
}

}  // namespace

Ownership ownership_in(Json object) {
  return {.owners = names_at(object, "/ownership/owners"),
          .evidence = std::string(text_at(object, "/ownership/evidence"))};
}

template <>
Ownership decode(const std::string& body) {
  simdjson::dom::parser parser;
  return ownership_in(parser.parse(body));
}

template <>
Owners decode(const std::string& body) {
  simdjson::dom::parser parser;
  const Json json = parser.parse(body);
  Owners owners{.project = std::string(text_at(json, "/project")),
                .made_by = std::string(text_at(json, "/made/by")),
                .made_at = std::string(text_at(json, "/made/at")),
                .rule_count = json["rule_count"],
                .file_count = json["file_count"],
                .owners = names_at(json, "/owners"),
                .skipped_count = json["skipped_count"]};
  std::ranges::transform(items_at(json, "/skipped"), std::back_inserter(owners.skipped),
                         [](Json line) {
                           return CodeOwners::SkippedLine{std::uint64_t(line["line"]),
                                                          std::string(text_at(line, "/reason"))};
                         });
  return owners;
}

template <>
Page<OwnedItem> decode(const std::string& body) {
  simdjson::dom::parser parser;
  const Json json = parser.parse(body);
  Page<OwnedItem> page{.has_more = !text_at(json, "/next").empty()};
  std::ranges::transform(items_at(json, "/items"), std::back_inserter(page.items), owned_item_in);
  return page;
}

}  // namespace faultline::cli::api
