#include "support/certificates.hpp"

#include "support/files.hpp"

#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <memory>

namespace mathsolver::test {
namespace {

constexpr long day = 86'400;

struct Identity {
    std::shared_ptr<EVP_PKEY> key{EVP_EC_gen("P-256"), EVP_PKEY_free};
    std::shared_ptr<X509> certificate{X509_new(), X509_free};
};

Identity issue(const char* name, const Identity* issuer, const char* hosts, long valid_for) {
    Identity identity;
    const Identity& signer = issuer != nullptr ? *issuer : identity;
    X509* certificate = identity.certificate.get();
    X509_set_version(certificate, X509_VERSION_3);
    ASN1_INTEGER_set(X509_get_serialNumber(certificate), 1);
    X509_gmtime_adj(X509_getm_notBefore(certificate), -2 * day);
    X509_gmtime_adj(X509_getm_notAfter(certificate), valid_for);
    X509_set_pubkey(certificate, identity.key.get());
    X509_NAME_add_entry_by_txt(X509_get_subject_name(certificate), "CN", MBSTRING_ASC,
                               reinterpret_cast<const unsigned char*>(name), -1, -1, 0);
    X509_set_issuer_name(certificate, X509_get_subject_name(signer.certificate.get()));

    X509V3_CTX context;
    X509V3_set_ctx(&context, signer.certificate.get(), certificate, nullptr, nullptr, 0);
    const auto extend = [&](int kind, const char* value) {
        X509_EXTENSION* extension = X509V3_EXT_conf_nid(nullptr, &context, kind, value);
        X509_add_ext(certificate, extension, -1);
        X509_EXTENSION_free(extension);
    };
    extend(NID_subject_key_identifier, "hash");
    extend(NID_authority_key_identifier, "keyid:always");
    if (hosts != nullptr) {
        extend(NID_subject_alt_name, hosts);
    } else {
        extend(NID_basic_constraints, "critical,CA:TRUE");
        extend(NID_key_usage, "critical,keyCertSign");
    }
    X509_sign(certificate, signer.key.get(), EVP_sha256());
    return identity;
}

const Identity& authority() {
    static const Identity identity = issue("mathsolver test authority", nullptr, nullptr, day);
    return identity;
}

} // namespace

const std::filesystem::path& authority_file() {
    static const TempFolder folder;
    static const auto path = [] {
        auto file = folder.path() / "authority.pem";
        BIO* out = BIO_new_file(file.c_str(), "w");
        PEM_write_bio_X509(out, authority().certificate.get());
        BIO_free(out);
        return file;
    }();
    return path;
}

SSL_CTX* server_context(Certificate kind) {
    const Identity signer = kind == Certificate::unknown_authority
                                ? issue("a stranger", nullptr, nullptr, day)
                                : authority();
    const Identity server = issue("server", &signer,
                                  kind == Certificate::wrong_host ? "DNS:elsewhere.invalid"
                                                                  : "DNS:localhost,IP:127.0.0.1",
                                  kind == Certificate::expired ? -day : day);
    SSL_CTX* context = SSL_CTX_new(TLS_server_method());
    SSL_CTX_use_certificate(context, server.certificate.get());
    SSL_CTX_use_PrivateKey(context, server.key.get());
    return context;
}

} // namespace mathsolver::test
