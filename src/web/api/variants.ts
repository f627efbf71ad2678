import type { Params } from "../lib/route";
import { apiUrl, get } from "./client";
import { useGrowingList } from "./growing_list";
import type { Family } from "./types";

/** The variants of `family`, which is the answer of `/tests/family` to `params`. */
export const useVariants = (params: Params, family: Family) =>
  useGrowingList({
    answer: family,
    first: { rows: family.variants, next: family.variant_next },
    total: family.variant_count,
    fetchPage: async (variant_cursor, variant_limit) => {
      const url = apiUrl("/tests/family", { ...params, variant_cursor, variant_limit });
      const page = await get<Family>(url);
      return { rows: page.variants, next: page.variant_next };
    },
  });
