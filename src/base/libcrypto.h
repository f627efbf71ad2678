// OpenSSL's libcrypto is loaded when it is first used. Relocating it would take a tenth of the time
// that a small log takes to read, and most logs need none of it.
#pragma once

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/pem.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

namespace faultline {

/// The functions of libcrypto that faultline calls, named in lower case.
struct Libcrypto {
  decltype(&BIO_free) bio_free;
  decltype(&BIO_new_mem_buf) bio_new_mem_buf;
  decltype(&CRYPTO_memcmp) crypto_memcmp;
  decltype(&EVP_DecodeBlock) evp_decodeblock;
  decltype(&EVP_DigestSign) evp_digestsign;
  decltype(&EVP_DigestSignInit) evp_digestsigninit;
  decltype(&EVP_EncodeBlock) evp_encodeblock;
  decltype(&EVP_MD_CTX_free) evp_md_ctx_free;
  decltype(&EVP_MD_CTX_new) evp_md_ctx_new;
  decltype(&EVP_PKEY_free) evp_pkey_free;
  decltype(&EVP_PKEY_get_base_id) evp_pkey_get_base_id;
  decltype(&EVP_PKEY_get_size) evp_pkey_get_size;
  decltype(&EVP_sha256) evp_sha256;
  decltype(&HMAC) hmac;
  decltype(&PEM_read_bio_PrivateKey) pem_read_bio_privatekey;
  decltype(&RAND_bytes) rand_bytes;
  decltype(&SHA256) sha256;
};

/// Throws Error if the library cannot be loaded. Any thread may call it.
const Libcrypto& libcrypto();

}  // namespace faultline
