/* The program sees a list of folders, not the whole disk less some: what is left out includes the
 * sockets under /run, through which it could reach other programs. */
#include "base/platform/posix/bubblewrap.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/names.h"
#include "base/platform/disk.h"
#include "base/platform/system.h"

enum { USER_HOME, OWN_HOME, CURRENT, PRIVATE_FOLDERS };

typedef struct {
    pap_arena *arena;
    pap_buffer words;
    const char *private_folders[PRIVATE_FOLDERS]; /* each may be NULL */
    pap_names shown;
} command_line;

static void add(command_line *line, ...)
{
    va_list words;
    va_start(words, line);
    for (const char *word; (word = va_arg(words, const char *));)
        pap_buffer_add(&line->words, (const void *)&word, sizeof word);
    va_end(words);
}

static const char *full_path(pap_arena *arena, const char *path)
{
    return path ? pap_arena_adopt(arena, pap_path_full(path)) : NULL;
}

static bool holds(const char *folder, const char *path)
{
    const size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return path && strncmp(folder, path, length) == 0 && (!path[length] || path[length] == '/');
}

static pap_names folders_in(pap_arena *arena, const char *list)
{
    pap_names folders = {0};
    while (list && *(list += strspn(list, ":"))) {
        const size_t length = strcspn(list, ":");
        pap_names_add(arena, &folders, pap_arena_printf(arena, "%.*s", (int)length, list));
        list += length;
    }
    return folders;
}

const char *pap_program_find(pap_arena *arena, const char *name, const char *folder)
{
    const char *setting = pap_setting("PATH");
    const pap_names places = folders_in(arena, strchr(name, '/') ? "."
                                               : setting         ? setting
                                                                 : "/usr/bin:/bin");
    for (size_t i = 0; i < places.count; i++) {
        const char *place = places.items[i];
        if (folder && *place != '/')
            place = pap_arena_printf(arena, "%s/%s", folder, place);
        const char *path = *name == '/' ? name : pap_arena_printf(arena, "%s/%s", place, name);
        if (pap_disk_look(path).kind == PAP_PATH_FILE && access(path, X_OK) == 0)
            return path;
    }
    errno = ENOENT;
    return NULL;
}

static const char *const system_folders[] = {"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64",
                                             "/etc", "/opt", "/nix",  "/gnu", "/sys"};

static bool in_system_folder(const char *path)
{
    for (size_t i = 0; i < PAP_COUNT(system_folders); i++)
        if (holds(system_folders[i], path))
            return true;
    return false;
}

/* False if the folder holds a private one, and so stays hidden. */
static bool show(command_line *line, const char *folder)
{
    const char *real = *folder == '/' ? full_path(line->arena, folder) : NULL;
    if (!real)
        return true;
    bool inside_private = false;
    for (size_t i = 0; i < PAP_COUNT(line->private_folders); i++) {
        const char *hidden = line->private_folders[i];
        if (holds(real, hidden))
            return false;
        inside_private |= hidden && strcmp(hidden, "/") != 0 && holds(hidden, real);
    }
    if (!inside_private && in_system_folder(real) && in_system_folder(folder))
        return true;
    for (size_t i = 0; i < line->shown.count; i++)
        if (holds(line->shown.items[i], folder))
            return true;
    pap_names_add(line->arena, &line->shown, folder);
    add(line, "--ro-bind", folder, folder, NULL);
    return true;
}

/* PREFIX/bin stands for an installation, such as a conda or virtual environment. */
static void show_programs(command_line *line, const char *folder)
{
    const size_t prefix = pap_path_folder_length(folder);
    if (prefix > 1 && strcmp(folder + prefix, "bin") == 0) {
        const char *root = pap_arena_printf(line->arena, "%.*s", (int)prefix - 1, folder);
        const char *library = pap_arena_printf(line->arena, "%s/lib", root);
        const bool personal = strcmp(root + pap_path_folder_length(root), ".local") == 0;
        if (personal || !show(line, root))
            show(line, library);
    }
    show(line, folder);
}

static void show_software(command_line *line, const char *program)
{
    static const char *const lists[] = {"PAP_SCRIPT_FOLDERS", "R_LIBS",     "R_LIBS_USER",
                                        "R_LIBS_SITE",        "PYTHONPATH", "LD_LIBRARY_PATH"};
    static const char *const personal[] = {"R", ".local/lib", "ado", ".julia"};
    pap_arena *arena = line->arena;
    const pap_names path = folders_in(arena, pap_setting("PATH"));
    for (size_t i = 0; i < path.count; i++)
        show_programs(line, path.items[i]);
    const char *const files[] = {program, full_path(arena, program)};
    for (size_t i = 0; i < PAP_COUNT(files); i++)
        if (files[i] && pap_path_folder_length(files[i]) > 1)
            show_programs(line,
                          pap_arena_printf(arena, "%.*s", (int)pap_path_folder_length(files[i]) - 1,
                                           files[i]));
    for (size_t i = 0; i < PAP_COUNT(lists); i++) {
        const pap_names folders = folders_in(arena, pap_setting(lists[i]));
        for (size_t k = 0; k < folders.count; k++)
            show(line, folders.items[k]);
    }
    for (size_t i = 0; pap_setting("HOME") && i < PAP_COUNT(personal); i++)
        show(line, pap_arena_printf(arena, "%s/%s", pap_setting("HOME"), personal[i]));
}

/* A private folder may lie within the system's, as /opt/pap does. The current folder stays if it
 * is itself an installation, such as /usr/local. */
static void cover_private_folders(command_line *line)
{
    for (size_t i = 0; i < PAP_COUNT(line->private_folders); i++) {
        const char *hidden = line->private_folders[i];
        if (!in_system_folder(hidden) || !strchr(hidden + 1, '/'))
            continue;
        if (i != CURRENT || !pap_disk_look(pap_arena_printf(line->arena, "%s/lib", hidden)).kind)
            add(line, "--tmpfs", hidden, NULL);
    }
}

/* The folder that holds the scratch folder, less the private folders in it. */
static void share_temporary(command_line *line, const char *scratch)
{
    const char *temporary =
        pap_arena_printf(line->arena, "%.*s", (int)pap_path_folder_length(scratch) - 1, scratch);
    for (size_t i = 0; i < PAP_COUNT(line->private_folders); i++)
        if (!*temporary ||
            (line->private_folders[i] && strcmp(line->private_folders[i], temporary) == 0))
            return;
    add(line, "--bind", temporary, temporary, NULL);
    for (size_t i = 0; i < PAP_COUNT(line->private_folders); i++)
        if (holds(temporary, line->private_folders[i]))
            add(line, "--tmpfs", line->private_folders[i], NULL);
}

const char *const *pap_bubblewrap(pap_arena *arena, const pap_program *program, const char *file,
                                  const char *scratch)
{
    const char *const homes[] = {pap_setting("HOME"), pap_default_home(arena)};
    command_line line = {arena,
                         .private_folders = {full_path(arena, homes[0]), full_path(arena, homes[1]),
                                             full_path(arena, ".")}};
    add(&line, "bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL",
        "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", NULL);
    /* The homes are there, and empty, since programs expect to keep their caches somewhere. */
    for (size_t i = 0; i < PAP_COUNT(homes); i++)
        if (homes[i] && *homes[i] == '/' && !in_system_folder(homes[i]))
            add(&line, "--dir", homes[i], NULL);
    for (size_t i = 0; i < PAP_COUNT(system_folders); i++)
        add(&line, "--ro-bind-try", system_folders[i], system_folders[i], NULL);
    cover_private_folders(&line);
    if (program->confinement == PAP_CONFINED_WITH_TEMPORARY)
        share_temporary(&line, scratch);
    show_software(&line, holds(scratch, file) ? "" : file);
    add(&line, "--bind", scratch, scratch, "--chdir", program->folder ? program->folder : scratch,
        "--", NULL);
    for (const char *const *argument = program->arguments; *argument; argument++)
        add(&line, *argument, NULL);
    pap_buffer_add(&line.words, (const void *)&(const char *){NULL}, sizeof(const char *));
    return (const char *const *)pap_arena_adopt(arena, line.words.data);
}
