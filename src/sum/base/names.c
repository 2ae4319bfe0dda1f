#include "sum/base/base.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

const char *plain_name(struct string *room, const char *name)
{
    /* Nearly every name is plain already. */
    if (*name != '.' && *last_component(name) && !strstr(name, "/.") && !strstr(name, "//")) {
        return name;
    }
    assign(room, *name == '/' ? "/" : "");
    while (*(name += strspn(name, "/"))) {
        const size_t length = strcspn(name, "/");

        if (length > 1 || *name != '.') {
            append_bytes(room, name, length + (name[length] == '/'));
        }
        name += length;
    }
    if (room->length > 1 && room->bytes[room->length - 1] == '/') {
        cut(room, room->length - 1);
    }
    return room->bytes;
}

bool follow_link(struct string *path)
{
    char target[PATH_MAX];
    const ssize_t length = readlink(path->bytes, target, sizeof target);

    if (length > 0) {
        cut(path, *target == '/' ? 0 : folder_length(path->bytes));
        append_bytes(path, target, (size_t)length);
    }
    return length > 0;
}

char *path_beside(const char *path, const char *name)
{
    struct string beside = {0};

    append_bytes(&beside, path, folder_length(path));
    append(&beside, name);
    return beside.bytes;
}

char *real_path(const char *path)
{
    struct string last = {0}, real = {0};

    assign(&last, path);
    for (int links = 0; links < MOST_LINKS && follow_link(&last); links++) {
    }

    char *typed = path_beside(last.bytes, ".");
    char *folder = realpath(typed, NULL);
    const int error = errno;
    if (folder) {
        append(&real, folder);
        append(&real, folder[1] ? "/" : "");
        append(&real, last_component(last.bytes));
    }
    free(folder);
    free(typed);
    free(last.bytes);
    errno = error;
    return real.bytes;
}

void base_open(struct base *base, const char *directory)
{
    *base = (struct base){.descriptor = AT_FDCWD};
    if (directory) {
        base->descriptor = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (base->descriptor < 0 || !(base->real = realpath(directory, NULL))) {
            die(directory, "%s", strerror(errno));
        }
        base->typed = or_die(strdup(plain_name(&base->room, directory)));
    }
}

const char *path_from_base(struct base *base, const char *name, size_t length)
{
    assign(&base->room, *name == '/' ? "" : base->real ? base->real : ".");
    append(&base->room, *name == '/' ? "" : "/");
    append_bytes(&base->room, name, length);
    return base->room.bytes;
}

/* What follows the folder in the path, or NULL unless the path is the folder or lies beneath it. */
static const char *after_folder(const char *path, const char *folder)
{
    const size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);

    if (strncmp(path, folder, length) != 0 || (path[length] != '/' && path[length] != '\0')) {
        return NULL;
    }
    return path + length + (path[length] == '/');
}

/* After a link, ".." is not the folder that the name shows, so only the system can tell. */
static bool climbs_out(struct base *base, const char *name)
{
    size_t length = 0; /* up to the end of the last ".." */

    for (const char *dots = name; (dots = strstr(dots, "..")); dots++) {
        if ((dots == name || dots[-1] == '/') && (dots[2] == '/' || dots[2] == '\0')) {
            length = (size_t)(dots + 2 - name);
        }
    }

    char *reached = length > 0 ? realpath(path_from_base(base, name, length), NULL) : NULL;
    const bool leaves = reached ? !after_folder(reached, base->real) : length && errno != ENOENT;
    free(reached);
    return leaves;
}

bool leaves_base(struct base *base, const char *name)
{
    struct string room = {0};

    if (base->real && *name == '/') {
        const char *whole = plain_name(&room, name);

        name = after_folder(whole, base->real);
        name = name || *base->typed != '/' ? name : after_folder(whole, base->typed);
    }

    const bool leaves = base->real && (!name || climbs_out(base, name));
    free(room.bytes);
    return leaves;
}

bool is_entry_at(struct base *base, const char *name, const char *real)
{
    if (!real || strcmp(last_component(name), last_component(real)) != 0) {
        return false;
    }

    char *folder = realpath(path_from_base(base, name, folder_length(name)), NULL);
    const bool same = folder && after_folder(real, folder) == last_component(real);
    free(folder);
    return same;
}
