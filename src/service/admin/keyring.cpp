#include "service/admin/keyring.h"

#include "base/crypto.h"
#include "faultline/error.h"
#include "store/admin/tokens.h"

namespace faultline {
namespace {

constexpr std::string_view adopted_name = "FAULTLINE_ADMIN_TOKEN";

std::optional<AccessToken> token_in_use(Connection& database, std::string_view name_or_number) {
  for (AccessToken& token : list_tokens(database)) {
    const bool is_meant =
        token.name == name_or_number || token.id == to_number<RowId>(name_or_number);
    if (is_meant && !token.revoked_at) return std::move(token);
  }
  return std::nullopt;
}

}  // namespace

Keyring::Keyring(Store& store) : store_(store), tokens_(list_tokens(*store.read())) {}

bool Keyring::is_empty() const {
  const std::scoped_lock lock(mutex_);
  return tokens_.empty();
}

std::optional<AccessToken> Keyring::find(std::string_view secret) const {
  const std::string hash = sha256(secret);
  const std::scoped_lock lock(mutex_);
  std::optional<AccessToken> found;
  for (const AccessToken& token : tokens_) {
    if (equal_secrets(token.hash, hash) && !token.revoked_at) found = token;
  }
  return found;
}

std::vector<AccessToken> Keyring::list() const {
  const std::scoped_lock lock(mutex_);
  return tokens_;
}

Keyring::Issued Keyring::create(const std::string& name, const Grant& grant) {
  constexpr std::size_t secret_bytes = 24;
  if (to_number(name) || name == adopted_name) {
    throw Error(Error::Code::invalid,
                concat({"a token's name cannot be a number, or ", adopted_name}));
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

AccessToken Keyring::revoke(std::string_view which) {
  std::optional<AccessToken> token;
  change([&](Connection& database) {
    token = token_in_use(database, which);
    if (!token) throw Error(Error::Code::not_found, "no token in use has that name or number");
    revoke_token(database, token->id, token->revoked_at.emplace(now()));
  });
  return token.value();
}

void Keyring::adopt(std::string_view secret) {
  const AccessToken token{.name = std::string(adopted_name),
                          .hash = sha256(secret),
                          .grant = Grant::of_scopes("admin"),
                          .created_at = now()};
  change([&](Connection& database) {
    if (std::ranges::count(list_tokens(database), token.hash, &AccessToken::hash) > 0) return;
    if (const auto earlier = token_in_use(database, adopted_name)) {
      revoke_token(database, earlier->id, now());
    }
    insert_token(database, token);
  });
}

void Keyring::change(const std::function<void(Connection&)>& work) {
  const std::scoped_lock changing(changing_);
  std::vector<AccessToken> changed;
  store_.write([&](Connection& database) {
    work(database);
    changed = list_tokens(database);
  });
  const std::scoped_lock lock(mutex_);
  tokens_ = std::move(changed);
}

}  // namespace faultline
