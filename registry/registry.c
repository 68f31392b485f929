#include "registry/registry.h"

#include <inttypes.h>
#include <string.h>

bool pap_is_study_name(const char *text)
{
    const size_t length = strspn(text, "0123456789abcdef");
    return !text[length] && length >= PAP_MIN_PREFIX && length < sizeof(pap_hex);
}

/* A log may delete a partial tile once the full one exists, whose start is the same. */
static pap_status cut_from_full(pap_registry *registry, const pap_tile *tile, pap_buffer *out,
                                pap_error *err)
{
    pap_tile full = *tile;
    full.width = PAP_TILE_WIDTH;
    pap_buffer_truncate(out, 0);
    const pap_status status = registry->methods->tile(registry, &full, out, err);
    size_t end = tile->entries ? 0 : tile->width * sizeof(pap_digest), size;
    const char *leaf;
    for (size_t i = 0; status == PAP_OK && tile->entries && i < tile->width; i++)
        pap_tile_take_leaf(out, &end, &leaf, &size);
    if (end < out->size)
        pap_buffer_truncate(out, end);
    return status;
}

pap_status pap_registry_tile(pap_registry *registry, const pap_tile *tile, pap_buffer *out,
                             pap_error *err)
{
    pap_buffer_truncate(out, 0);
    pap_status status = registry->methods->tile(registry, tile, out, err);
    if (status == PAP_EINPUT && tile->width < PAP_TILE_WIDTH)
        status = cut_from_full(registry, tile, out, err);
    if (status == PAP_EINPUT ||
        (status == PAP_OK && !tile->entries && out->size != tile->width * sizeof(pap_digest)))
        return pap_fail(err, PAP_REFUTED, "%s lacks all or part of %s, which its checkpoint covers",
                        registry->location, pap_tile_path(tile).text);
    return status;
}

pap_status pap_registry_file(pap_registry *registry, const pap_digest *hash, pap_files *files,
                             pap_error *err)
{
    pap_buffer bytes = {0};
    pap_status status = registry->methods->file(registry, hash, &bytes, err);
    if (status == PAP_EINPUT || (status == PAP_OK && !pap_files_take_as(files, hash, &bytes)))
        status = pap_fail(err, PAP_REFUTED, "the file %.8s, which the log names, %s %s",
                          pap_digest_hex(hash).text,
                          status == PAP_OK ? "has been changed in" : "is missing from",
                          registry->location);
    pap_buffer_free(&bytes);
    return status;
}

/* A proof touches two tiles of each level at most: one at the old edge, and one at the new. */
typedef struct {
    pap_registry *registry;
    uint64_t size;
    pap_buffer tiles[PAP_TILE_LEVELS][2];
    uint64_t indexes[PAP_TILE_LEVELS][2];
} tiled_tree;

static pap_status read_node(void *context, unsigned level, uint64_t index, pap_digest *out,
                            pap_error *err)
{
    tiled_tree *tree = context;
    const unsigned height = level % PAP_TILE_HEIGHT;
    const uint64_t first = index << height;
    const pap_tile tile = pap_tile_of(tree->size, level / PAP_TILE_HEIGHT, first / PAP_TILE_WIDTH);
    const bool edge = tile.width < PAP_TILE_WIDTH;
    pap_buffer *hashes = &tree->tiles[tile.level][edge];
    if (!hashes->size || tree->indexes[tile.level][edge] != tile.index) {
        const pap_status status = pap_registry_tile(tree->registry, &tile, hashes, err);
        if (status != PAP_OK)
            return status;
        tree->indexes[tile.level][edge] = tile.index;
    }
    *out = pap_tile_root(hashes, first % PAP_TILE_WIDTH, height);
    return PAP_OK;
}

pap_status pap_registry_extends(pap_registry *registry, const pap_checkpoint *tree,
                                const pap_checkpoint *old, pap_error *err)
{
    if (tree->size < old->size)
        return pap_fail(err, PAP_REFUTED, "the log has shrunk from %" PRIu64 " entries to %" PRIu64,
                        old->size, tree->size);
    tiled_tree tiled = {.registry = registry, .size = tree->size};
    pap_proof proof;
    pap_status status =
        pap_merkle_consistency(&(pap_nodes){read_node, &tiled}, old->size, tree->size, &proof, err);
    if (status == PAP_OK && !pap_merkle_extends(tree, old, &proof))
        status = pap_fail(err, PAP_REFUTED,
                          "the log was rewritten: it no longer starts with the %" PRIu64
                          " entr%s that it had",
                          old->size, old->size == 1 ? "y" : "ies");
    for (size_t i = 0; i < PAP_TILE_LEVELS; i++) {
        pap_buffer_free(&tiled.tiles[i][0]);
        pap_buffer_free(&tiled.tiles[i][1]);
    }
    return status;
}
