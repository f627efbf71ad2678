#include "service/ingest/field_secrets.h"

#include "parsers/input/secrets.h"
#include "parsers/rules/rule_book.h"

namespace faultline {
namespace {

template <typename Fields>
void mask_job_and_link(Fields& fields, const SecretMasker& masker) {
  fields.job = masker.mask_name(fields.job);
  fields.platform = masker.mask_name(fields.platform);
  fields.url = masker.mask_field(fields.url);
}

}  // namespace

RunFields with_secrets_masked(RunFields fields, const Rules& rules) {
  const SecretMasker masker(rules.book().secret_rules());
  mask_job_and_link(fields, masker);
  fields.file = masker.mask_name(fields.file);
  for (const std::string& label : std::exchange(fields.labels, {})) {
    fields.labels.insert(masker.mask_field(label));
  }
  return fields;
}

RunFilter with_secrets_masked(RunFilter filter, const Rules& rules) {
  const SecretMasker masker(rules.book().secret_rules());
  mask_job_and_link(filter, masker);
  filter.label = masker.mask_field(filter.label);
  return filter;
}

}  // namespace faultline
