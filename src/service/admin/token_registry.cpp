#include "service/admin/token_registry.h"

#include "base/crypto.h"
#include "faultline/error.h"
#include "store/admin/tokens.h"

namespace faultline {
namespace {

constexpr std::string_view admin_token_name = "FAULTLINE_ADMIN_TOKEN";

std::optional<AccessToken> token_in_use(Connection& database, std::string_view name_or_id) {
  for (AccessToken& token : list_tokens(database)) {
    const bool is_meant = token.name == name_or_id || token.id == to_number<RowId>(name_or_id);
    if (is_meant && !token.revoked_at) return std::move(token);
  }
  return std::nullopt;
}

}  // namespace

TokenRegistry::TokenRegistry(Store& store) : store_(store), tokens_(list_tokens(*store.read())) {}

bool TokenRegistry::is_empty() const {
  const std::scoped_lock lock(mutex_);
  return tokens_.empty();
}

std::optional<AccessToken> TokenRegistry::find(std::string_view secret) const {
  const std::string hash = sha256(secret);
  const std::scoped_lock lock(mutex_);
  std::optional<AccessToken> found;
  for (const AccessToken& token : tokens_) {
    if (equal_secrets(token.hash, hash) && !token.revoked_at) found = token;
  }
  return found;
}

std::vector<AccessToken> TokenRegistry::list() const {
  const std::scoped_lock lock(mutex_);
  return tokens_;
}

TokenRegistry::Issued TokenRegistry::create(std::string name, const Grant& grant) {
  constexpr std::size_t secret_bytes = 24;
  if (grant.pull_requests_only && grant.admin) {
    throw Error(Error::Code::invalid, "an admin token cannot be for pull requests only");
  }
  if (name.empty()) name = concat({"token-", std::to_string(list().size() + 1)});
  if (to_number(name) || name == admin_token_name) {
    throw Error(Error::Code::invalid,
                concat({"a token's name cannot be a number, or ", admin_token_name}));
  }
  Issued issued{.secret = "flt_" + to_hex(random_bytes(secret_bytes))};
  issued.token = {.name = name, .hash = sha256(issued.secret), .grant = grant, .created_at = now()};
  change([&](Connection& database) {
    if (token_in_use(database, name)) {
      throw Error(Error::Code::conflict, "a token in use is named '" + name + "' already");
    }
    issued.token.id = insert_token(database, issued.token);
  });
  return issued;
}

AccessToken TokenRegistry::revoke(std::string_view name_or_id) {
  std::optional<AccessToken> token;
  change([&](Connection& database) {
    token = token_in_use(database, name_or_id);
    if (!token) throw Error(Error::Code::not_found, "no token in use has that name or number");
    revoke_token(database, token->id, token->revoked_at.emplace(now()));
  });
  return token.value();
}

void TokenRegistry::set_admin_token(std::string_view secret) {
  const AccessToken token{.name = std::string(admin_token_name),
                          .hash = sha256(secret),
                          .grant = Grant::of_scopes("admin"),
                          .created_at = now()};
  change([&](Connection& database) {
    if (std::ranges::count(list_tokens(database), token.hash, &AccessToken::hash) > 0) return;
    if (const auto earlier = token_in_use(database, admin_token_name)) {
      revoke_token(database, earlier->id, now());
    }
    insert_token(database, token);
  });
}

void TokenRegistry::change(const std::function<void(Connection&)>& work) {
  const std::scoped_lock changing(change_mutex_);
  std::vector<AccessToken> changed;
  store_.write([&](Connection& database) {
    work(database);
    changed = list_tokens(database);
  });
  const std::scoped_lock lock(mutex_);
  tokens_ = std::move(changed);
}

}  // namespace faultline
