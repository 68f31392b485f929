/* A registry file served over HTTP. docs/openapi.json describes the API. */
#ifndef PAP_SERVER_H
#define PAP_SERVER_H

#include "registry/client.h"

typedef struct {
    const char *path;    /* decoded, such as "/study/1a2b3c4d" */
    const json_t *query; /* an object from each parameter's name to its text, valid UTF-8 */
    pap_client *client;  /* the registry's file, with no home, for this call alone */
    const char *site;    /* where its reader finds the registry: "https://registry.example.org" */
} pap_page_request;

typedef struct {
    pap_buffer body;
    const char *type;    /* a literal; HTML unless it is set */
    pap_buffer filename; /* if it has one, the body is saved under it and not shown */
    bool scripted;       /* it runs scripts, under a content security policy of its own */
} pap_page;

/* Answers a GET outside the API, on any of the server's threads, by filling a page of {0}.
 * PAP_OK is sent as 200, PAP_EINPUT as 404 and the rest as 500; a failure that wrote no page is
 * sent as JSON. Unless a page is scripted, the content security policy allows inline styles and
 * forms that come back to the server, and nothing else: no script, image, font or frame. */
typedef pap_status (*pap_page_writer)(const pap_page_request *request, pap_page *page,
                                      pap_error *err);

typedef struct {
    size_t body_bytes;          /* of one request */
    size_t connections;         /* in all */
    size_t address_connections; /* from one address */
    size_t seconds; /* to send a request or read its answer, beside one for each 64 KiB */
    size_t key_entries, address_entries; /* new entries in an hour */
} pap_server_limits;

extern const pap_server_limits pap_server_defaults;

typedef struct {
    const char *registry; /* the path of an existing file */
    const char *listen;   /* HOST:PORT; port 0 takes any that is free */
    size_t threads;
    pap_server_limits limits;
    pap_page_writer pages;                 /* may be NULL */
    void (*complain)(const char *message); /* told why a request got 500; may be NULL */
} pap_server_options;

typedef struct pap_server pap_server;

PAP_MUST_USE pap_status pap_server_start(const pap_server_options *options, pap_server **out,
                                         pap_error *err);

/* "http://HOST:PORT". */
const char *pap_server_url(const pap_server *server);

/* Finishes the entries under way, and frees the server. Accepts NULL. */
void pap_server_stop(pap_server *server);

#endif
