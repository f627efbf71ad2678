#include "base/libcrypto.h"

#include <string>

#include "base/shared_library.h"

namespace faultline {
namespace {

Libcrypto load_libcrypto() {
  const SharedLibrary library(("libcrypto.so." + std::to_string(OPENSSL_SHLIB_VERSION)).c_str());
  Libcrypto crypto{};
  library.bind(crypto.bio_free, "BIO_free");
  library.bind(crypto.bio_new_mem_buf, "BIO_new_mem_buf");
  library.bind(crypto.crypto_memcmp, "CRYPTO_memcmp");
  library.bind(crypto.evp_decodeblock, "EVP_DecodeBlock");
  library.bind(crypto.evp_digestsign, "EVP_DigestSign");
  library.bind(crypto.evp_digestsigninit, "EVP_DigestSignInit");
  library.bind(crypto.evp_encodeblock, "EVP_EncodeBlock");
  library.bind(crypto.evp_md_ctx_free, "EVP_MD_CTX_free");
  library.bind(crypto.evp_md_ctx_new, "EVP_MD_CTX_new");
  library.bind(crypto.evp_pkey_free, "EVP_PKEY_free");
  library.bind(crypto.evp_pkey_get_base_id, "EVP_PKEY_get_base_id");
  library.bind(crypto.evp_pkey_get_size, "EVP_PKEY_get_size");
  library.bind(crypto.evp_sha256, "EVP_sha256");
  library.bind(crypto.hmac, "HMAC");
  library.bind(crypto.pem_read_bio_privatekey, "PEM_read_bio_PrivateKey");
  library.bind(crypto.rand_bytes, "RAND_bytes");
  library.bind(crypto.sha256, "SHA256");
  return crypto;
}

}  // namespace

const Libcrypto& libcrypto() {
  static const Libcrypto loaded = load_libcrypto();
  return loaded;
}

}  // namespace faultline
