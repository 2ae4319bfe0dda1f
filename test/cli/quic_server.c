/*
 * Answers one QUIC connection on loopback with "hello", since openssl s_server has no QUIC. It
 * reads cert.pem and key.pem, and prints its address as s_server does.
 */
#include <arpa/inet.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <stdio.h>
#include <stdlib.h>

#if OPENSSL_VERSION_PREREQ(3, 5)
#include <openssl/quic.h>

static void require(int ok)
{
    if (!ok) {
        ERR_print_errors_fp(stderr);
        exit(EXIT_FAILURE);
    }
}

static int take_first_protocol(SSL *connection, const unsigned char **name, unsigned char *size,
                               const unsigned char *offers, unsigned int offers_size, void *unused)
{
    *size = offers[0];
    *name = offers + 1;
    return SSL_TLSEXT_ERR_OK;
}

int main(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    const int udp = socket(AF_INET, SOCK_DGRAM, 0);
    SSL_CTX *context = SSL_CTX_new(OSSL_QUIC_server_method());
    char request[16];

    require(udp >= 0 && bind(udp, (struct sockaddr *)&address, size) == 0 &&
            getsockname(udp, (struct sockaddr *)&address, &size) == 0);
    require(context && SSL_CTX_use_certificate_chain_file(context, "cert.pem") &&
            SSL_CTX_use_PrivateKey_file(context, "key.pem", SSL_FILETYPE_PEM));
    SSL_CTX_set_alpn_select_cb(context, take_first_protocol, NULL);

    SSL *listener = SSL_new_listener(context, 0);
    require(listener && SSL_set_fd(listener, udp) && SSL_listen(listener));
    printf("ACCEPT 127.0.0.1:%d\n", ntohs(address.sin_port));
    fflush(stdout);

    SSL *connection = SSL_accept_connection(listener, 0);
    require(connection && SSL_read(connection, request, sizeof request) > 0 &&
            SSL_write(connection, "hello\n", 6) > 0 && SSL_stream_conclude(connection, 0));
    /* If the server closed the connection first, s_client might lose the answer. */
    require(SSL_shutdown_ex(connection, SSL_SHUTDOWN_FLAG_WAIT_PEER, NULL, 0) == 1);
    SSL_free(connection);
    SSL_free(listener);
    SSL_CTX_free(context);
    return EXIT_SUCCESS;
}
#else
int main(void)
{
    fputs("A QUIC server needs OpenSSL 3.5.\n", stderr);
    return EXIT_FAILURE;
}
#endif
