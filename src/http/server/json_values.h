// JSON for the values that only stored runs have; report/json_values.h has the rest.
#pragma once

#include "http/server/query.h"
#include "report/json_values.h"
#include "store/runs/runs.h"

namespace faultline::http {

using faultline::or_null;
inline value or_null(std::optional<Cursor> cursor) {
  return cursor ? value(format_cursor(*cursor)) : value();
}

template <typename Item, typename Describe>
object page_json(const Page<Item>& page, const Describe& describe) {
  return {{"items", list_of(page.items, describe)}, {"next", or_null(page.next)}};
}

object fields_json(const RunHeading& run);

}  // namespace faultline::http
